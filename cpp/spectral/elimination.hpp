#pragma once

#include <span>
#include <vector>

#include "graph/signed_graph.hpp"
#include "runtime/cancellation.hpp"

namespace sygno {

// An approximate factorization of diag(diagonal) - factor S A S, the matrix of a `Laplacian`. No
// node's weights may outweigh its diagonal entry once S is divided out. The factors are exact for
// trees and rings, and never much larger than the graph.
class Elimination {
 public:
  Elimination(const SignedGraph& graph, std::span<const double> diagonal,
              std::span<const double> scale, double factor, Cancellation& cancellation);

  // Multiplies by the approximate inverse, in place.
  void solve(std::span<double> vector) const;

 private:
  struct Pivot {
    Node node, entries;
    double inverse;
  };

  std::vector<double> inverse_scale_;
  // The pivots in order, and the columns under them one after another.
  std::vector<Pivot> pivots_;
  std::vector<Node> rows_;
  std::vector<double> multipliers_;
};

}  // namespace sygno
