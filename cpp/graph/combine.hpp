#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "graph/arc_rows.hpp"
#include "graph/signed_graph.hpp"
#include "runtime/cancellation.hpp"

namespace sygno {

// How the copies of one pair become one weight.
enum class Combine { kAgreeing, kMean, kSum, kSign };

struct Merges {
  std::size_t merged = 0;                            // copies beyond the first of each pair
  std::size_t cancelled = 0;                         // pairs whose weight came to 0
  std::optional<std::pair<Node, Node>> disagreeing;  // with kAgreeing, a pair whose copies differ
};

struct Combined : Merges {
  SignedGraph graph;
  std::vector<double> loops;
};

// Compressed rows, which hold the self-loops too.
struct CombinedArcs : Merges {
  std::vector<Arc> offsets;
  std::vector<Node> targets;
  std::vector<double> weights;
  std::size_t loops = 0;
};

// Also lists each positive arc whose reverse is negative, with the lighter one's size.
struct FoldedArcs : Combined {
  std::vector<Node> opposed_sources, opposed_targets;
  std::vector<double> opposed_costs;
};

// The result does not depend on the order of the edges. Throws std::invalid_argument on a node
// that is out of range or a weight that a graph cannot hold.
Combined combine_edges(Node nodes, std::span<const Node> sources, std::span<const Node> targets,
                       std::span<const double> weights, Combine rule, Cancellation& cancellation);

// Does the same, but keeps opposite arcs apart.
CombinedArcs combine_arcs(Node nodes, std::span<const Node> sources, std::span<const Node> targets,
                          std::span<const double> weights, Combine rule,
                          Cancellation& cancellation);

// Makes one edge of the arcs between each pair. Throws std::invalid_argument unless each row's
// targets rise and are in range.
FoldedArcs fold_arcs(const ArcRows& rows, Combine rule);

}  // namespace sygno
