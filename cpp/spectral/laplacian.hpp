#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "graph/signed_graph.hpp"
#include "runtime/cancellation.hpp"
#include "spectral/elimination.hpp"

namespace sygno {

inline double dot(std::span<const double> a, const double* b) {
  double sums[8] = {};  // apart, so that the compiler may use vectors
  std::size_t i = 0;
  for (; i + 8 <= a.size(); i += 8) {
    for (std::size_t lane = 0; lane < 8; ++lane) sums[lane] += a[i + lane] * b[i + lane];
  }
  for (; i < a.size(); ++i) sums[0] += a[i] * b[i];
  return ((sums[0] + sums[1]) + (sums[2] + sums[3])) + ((sums[4] + sums[5]) + (sums[6] + sums[7]));
}

// A long row has two sums, so that each add need not wait for the last.
template <class Term>
double sum_row(Arc arc, Arc end, Term term) {
  double even = 0, odd = 0;
  for (; end - arc > 16; arc += 2) {
    even += term(arc);
    odd += term(arc + 1);
  }
  for (; arc < end; ++arc) even += term(arc);
  return even + odd;
}

// The matrix diag(diagonal) - factor S A S, with A a graph's weights and S = diag(scale), or 1 if
// that is empty.
class Laplacian {
 public:
  // Keeps a reference to `graph`.
  Laplacian(const SignedGraph& graph, std::vector<double> diagonal, std::vector<double> scale,
            double factor, bool preconditioned, int threads);

  void apply(std::span<const double> vector, double* image, Cancellation& cancellation) const;

  // Roughly inverts the matrix less `value`, in place. It keeps only a spanning tree's edges: the
  // least vectors of a sparse network sit on its chains and twigs. On a dense one of unit weights
  // it keeps only the diagonal.
  void precondition(std::span<double> vector, double value) const;

  // Shifts the tree's matrix most of the way to `value`, an estimate of the least eigenvalue, or to
  // its own least eigenvalue if that is lower. This tells apart the many similar chains and twigs.
  void shift_tree(double value);

  // From now on, `precondition` uses an approximate factorization of the whole matrix. That costs
  // dozens of products, and pays where the least eigenvalue is tiny beside the diagonal.
  void eliminate(Cancellation& cancellation) {
    if (!elimination_) elimination_.emplace(graph_, diagonal_, scale_, factor_, cancellation);
  }

 private:
  struct Branch {
    Node node, parent;
    double multiplier, inverse_pivot;
  };

  void span_tree();
  bool factor_tree(double shift);
  double scale(std::size_t u) const { return scale_.empty() ? 1 : scale_[u]; }
  // Of the image, from the vector's entry and that of A S times the vector.
  double entry(std::size_t u, double given, double product) const {
    return diagonal_[u] * given - factor_ * scale(u) * product;
  }
  void multiply_rows(const double* given, const double* vector, double* image,
                     Cancellation& cancellation) const;
  void multiply_signs(const double* vector, double* product) const;

  const SignedGraph& graph_;
  std::vector<double> diagonal_, scale_;
  double factor_;
  int threads_;
  double least_diagonal_ = 0, mean_diagonal_ = 0;
  std::vector<Branch> tree_;  // parents first
  std::vector<double> parent_weights_;
  std::optional<Elimination> elimination_;
  // For a dense graph of unit weights: five entries of a row in each byte, as digits in base 3.
  std::vector<std::uint8_t> signs_;
};

}  // namespace sygno
