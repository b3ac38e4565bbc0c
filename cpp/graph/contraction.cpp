#include "graph/contraction.hpp"

#include <algorithm>
#include <cmath>

#include "graph/aggregation.hpp"
#include "graph/combine.hpp"

namespace sygno {

Parts connected_parts(const SignedGraph& graph, std::span<const std::uint64_t> keys) {
  Parts parts{std::vector<Node>(graph.nodes(), -1)};
  std::vector<Node> pending;
  for (Node root = 0, reached = 0; root < graph.nodes(); ++root) {
    if (parts.of[root] >= 0) continue;
    parts.of[root] = parts.count;
    for (pending.assign(1, root), ++reached; !pending.empty() && reached < graph.nodes();) {
      const Node u = pending.back();
      pending.pop_back();
      for (Arc arc = graph.begin(u); arc < graph.end(u); ++arc) {
        const Node v = graph.neighbors[arc];
        if (parts.of[v] >= 0 || keys[v] != keys[root]) continue;
        parts.of[v] = parts.count;
        pending.push_back(v);
        ++reached;
      }
    }
    ++parts.count;
  }
  return parts;
}

SignedGraph contract(const SignedGraph& graph, const Parts& parts,
                     std::span<const std::int8_t> signs) {
  std::vector<Node> sources, targets;
  std::vector<double> weights;
  aggregate(
      GroupMembers(parts.of, 0, parts.count), parts.count,
      [&](Node part, Node u, auto add) {
        // Each pair is summed from its lower part alone, so that both directions get one weight.
        for (Arc arc = graph.begin(u), end = graph.end(u); arc < end; ++arc) {
          const Node v = graph.neighbors[arc], other = parts.of[v];
          if (other > part)
            add(other, graph.weights[arc] * (signs.empty() ? 1 : signs[u] * signs[v]));
        }
      },
      [&](Node part, std::span<const Node> others, const double* sums) {
        for (const Node other : others) {
          const double sum = sums[other];
          sources.push_back(part);
          targets.push_back(other);
          weights.push_back(
              std::abs(sum) < kLeastWeight ? 0 : std::clamp(sum, -kMostWeight, kMostWeight));
        }
      });
  Cancellation never;
  return combine_edges(parts.count, sources, targets, weights, Combine::kSum, never).graph;
}

}  // namespace sygno
