#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graph/signed_graph.hpp"
#include "runtime/cancellation.hpp"

namespace sygno {

// The matrix diag(diagonal) - S A S, with A a graph's weights and S = diag(scale).
class Laplacian {
 public:
  // Keeps a reference to `graph`. Preconditioning is no help if the diagonal is only a shift.
  Laplacian(const SignedGraph& graph, std::vector<double> diagonal, std::vector<double> scale,
            bool preconditioned, int threads);

  void apply(std::span<const double> vector, double* image, Cancellation& cancellation) const;

  // Roughly inverts the matrix less `value`, in place. It keeps only a spanning tree's edges: the
  // least vectors of a sparse network sit on its chains and twigs. On a dense one of unit weights
  // it keeps only the diagonal.
  void precondition(std::span<double> vector, double value) const;

 private:
  struct Branch {
    Node node, parent;
    double multiplier, inverse_pivot;
  };

  void factor_tree();
  void multiply_rows(const double* vector, double* product, Cancellation& cancellation) const;
  void multiply_signs(const double* vector, double* product) const;

  const SignedGraph& graph_;
  std::vector<double> diagonal_, scale_;
  int threads_;
  double least_diagonal_ = 0, mean_diagonal_ = 0;
  std::vector<Branch> tree_;  // parents first
  // For a dense graph of unit weights: five entries of a row in each byte, as digits in base 3.
  std::vector<std::uint8_t> signs_;
};

}  // namespace sygno
