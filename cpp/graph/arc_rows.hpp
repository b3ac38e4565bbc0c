// The arcs of a directed graph in compressed rows.
#pragma once

#include "graph/signed_graph.hpp"

namespace sygno {

struct ArcRows {
  std::span<const Arc> offsets;
  std::span<const Node> targets;
  std::span<const double> weights;
};

// Copies the targets and the weights, and tells whether the rows are tidy: the offsets fit the
// entries, each row's targets rise and are in range, and every weight is finite and not 0.
bool copy_if_tidy(const ArcRows& rows, Node* targets, double* weights);

}  // namespace sygno
