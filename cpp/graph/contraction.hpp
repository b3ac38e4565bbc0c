#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graph/signed_graph.hpp"

namespace sygno {

// A part for each node, numbered from 0 with none empty.
struct Parts {
  std::vector<Node> of;
  Node count = 0;
};

// Nodes that touch and have equal keys form a part.
Parts connected_parts(const SignedGraph& graph, std::span<const std::uint64_t> keys);

// A node for each part, joined by the sum of the weights between them. If `signs` are given, each
// weight is first multiplied by those of its two ends.
SignedGraph contract(const SignedGraph& graph, const Parts& parts,
                     std::span<const std::int8_t> signs = {});

}  // namespace sygno
