#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graph/signed_graph.hpp"

namespace sygno {

// +1 or -1 for each node.
using Camps = std::vector<std::int8_t>;

struct Components {
  std::vector<Node> component;  // of each node, numbered in the order of their first nodes
  Camps camps;  // satisfy a spanning tree of each, so all of a balanced component's edges
  std::vector<Node> order;   // breadth first, so a parent comes before its children
  std::vector<Node> parent;  // in that tree; a root is its own
  Node count = 0;
};

Components find_components(const SignedGraph& graph);

// Only each node's component, numbered in the same way, which takes less work.
std::vector<Node> label_components(const SignedGraph& graph);

// The graph on some nodes, in rising order. `places` has the new number of each of their
// neighbours, or -1 for one that is left out.
SignedGraph subgraph(const SignedGraph& graph, std::span<const Node> nodes,
                     std::span<const Node> places);

// The same edges and sizes with other signs. Edges are in order of their lower ends, then of their
// higher.
SignedGraph with_signs(const SignedGraph& graph, std::span<const std::uint8_t> negative);

// The total |weight| of the edges that contradict the camps.
double frustrated_weight(const SignedGraph& graph, const Camps& camps);

// The greatest number of which every weight is a multiple, if all are whole; otherwise 0.
double weight_unit(const SignedGraph& graph);

// Swaps the camps of any component where +1 is not the larger, or on a tie, its first node's.
void put_larger_camps_first(const SignedGraph& graph, Camps& camps);

// Whether no edge contradicts the camps.
bool satisfies(const SignedGraph& graph, const Camps& camps);

// Whether any camps satisfy every edge. It stops at the first unbalanced cycle.
bool is_balanced(const SignedGraph& graph);

// The sum of |weight| at each node.
std::vector<double> absolute_degrees(const SignedGraph& graph);

// The greatest (d_u + d_v) / 2 - |w_uv| over the edges, with d the absolute degree: a ceiling on
// the least eigenvalue of the signed Laplacian.
double conflict_ceiling(const SignedGraph& graph, std::span<const double> degrees);

// Fills the groups x 4 matrix `sums` with the weight at each group's nodes: positive and |negative|
// inside the group, and then the same towards the rest. An edge inside counts at both ends.
void sum_group_weights(const SignedGraph& graph, std::span<const Node> groups, Node count,
                       double* sums);

struct Contradictions {
  std::vector<std::int32_t> positive_across;
  std::vector<std::int32_t> negative_within;
};

// Counts each node's edges that contradict the groups. A node in a negative group has none.
Contradictions count_contradictions(const SignedGraph& graph, std::span<const std::int32_t> groups);

}  // namespace sygno
