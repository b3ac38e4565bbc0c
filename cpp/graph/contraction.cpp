#include "graph/contraction.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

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
  std::vector<Node> order(graph.nodes()), next(parts.count + 1);
  for (const Node part : parts.of) ++next[part + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  for (Node u = 0; u < graph.nodes(); ++u) order[next[parts.of[u]]++] = u;

  std::vector<Node> sources, targets;
  std::vector<double> weights;
  std::vector<Arc> edge_to(parts.count, -1);
  Arc first_of_part = 0;
  for (Node part = -1; const Node u : order) {
    if (std::exchange(part, parts.of[u]) != parts.of[u])
      first_of_part = static_cast<Arc>(weights.size());
    for (Arc arc = graph.begin(u); arc < graph.end(u); ++arc) {
      const Node v = graph.neighbors[arc], other = parts.of[v];
      if (other <= part) continue;
      if (edge_to[other] < first_of_part) {
        edge_to[other] = static_cast<Arc>(weights.size());
        sources.push_back(part);
        targets.push_back(other);
        weights.push_back(0);
      }
      weights[edge_to[other]] += graph.weights[arc] * (signs.empty() ? 1 : signs[u] * signs[v]);
    }
  }
  for (double& weight : weights) {
    weight = std::abs(weight) < kLeastWeight ? 0 : std::clamp(weight, -kMostWeight, kMostWeight);
  }
  return combine_edges(parts.count, sources, targets, weights, Combine::kSum).graph;
}

}  // namespace sygno
