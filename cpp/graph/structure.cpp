#include "graph/structure.hpp"

#include <algorithm>
#include <cmath>

namespace sygno {
namespace {

void require_one_per_node(const SignedGraph& graph, std::size_t size) {
  if (size != static_cast<std::size_t>(graph.nodes())) {
    throw std::invalid_argument("one value per node is needed");
  }
}

}  // namespace

Components find_components(const SignedGraph& graph) {
  const std::size_t nodes = graph.nodes();
  Components found{std::vector<Node>(nodes), Camps(nodes)};
  std::vector<Node> queue;
  queue.reserve(nodes);
  auto reach = [&](Node node, int camp) {
    found.component[node] = found.count;
    found.camps[node] = static_cast<std::int8_t>(camp);
    queue.push_back(node);
  };
  for (Node root = 0; root < graph.nodes(); ++root) {
    if (found.camps[root] != 0) continue;
    reach(root, 1);
    // On a dense graph a row or two reach every node.
    for (std::size_t head = queue.size() - 1; head < queue.size() && queue.size() < nodes; ++head) {
      const Node u = queue[head];
      for (Arc arc = graph.begin(u); arc < graph.end(u); ++arc) {
        if (found.camps[graph.neighbors[arc]] != 0) continue;
        reach(graph.neighbors[arc], graph.weights[arc] > 0 ? found.camps[u] : -found.camps[u]);
      }
    }
    ++found.count;
  }
  return found;
}

SignedGraph subgraph(const SignedGraph& graph, std::span<const Node> nodes,
                     std::span<const Node> places) {
  std::size_t most = 0;
  for (const Node u : nodes) most += graph.degree(u);
  SignedGraph part{{0}, std::vector<Node>(most), std::vector<double>(most)};
  Arc kept = 0;
  for (const Node u : nodes) {
    for (Arc arc = graph.begin(u); arc < graph.end(u); ++arc) {
      const Node place = places[graph.neighbors[arc]];
      part.neighbors[kept] = place;
      part.weights[kept] = graph.weights[arc];
      kept += place >= 0;
    }
    part.offsets.push_back(kept);
  }
  part.neighbors.resize(kept);
  part.weights.resize(kept);
  return part;
}

double frustrated_weight(const SignedGraph& graph, const Camps& camps) {
  require_one_per_node(graph, camps.size());
  double total = 0;
  for (Node u = 0; u < graph.nodes(); ++u) {
    double twice = 0;
    for (Arc arc = graph.begin(u); arc < graph.end(u) && graph.neighbors[arc] < u; ++arc) {
      const double weight = graph.weights[arc];
      twice += std::abs(weight) - weight * (camps[u] * camps[graph.neighbors[arc]]);
    }
    total += twice / 2;
  }
  return total;
}

std::vector<double> absolute_degrees(const SignedGraph& graph) {
  std::vector<double> degrees(graph.nodes());
  for (Node u = 0; u < graph.nodes(); ++u) {
    double degree = 0;
    for (Arc arc = graph.begin(u); arc < graph.end(u); ++arc)
      degree += std::abs(graph.weights[arc]);
    degrees[u] = degree;
  }
  return degrees;
}

double conflict_ceiling(const SignedGraph& graph, std::span<const double> degrees) {
  require_one_per_node(graph, degrees.size());
  double ceiling = 0;
  for (Node u = 0; u < graph.nodes(); ++u) {
    for (Arc arc = graph.begin(u); arc < graph.end(u) && graph.neighbors[arc] < u; ++arc) {
      const double mean_degree = (degrees[u] + degrees[graph.neighbors[arc]]) / 2;
      ceiling = std::max(ceiling, mean_degree - std::abs(graph.weights[arc]));
    }
  }
  return ceiling;
}

Contradictions count_contradictions(const SignedGraph& graph,
                                    std::span<const std::int32_t> groups) {
  require_one_per_node(graph, groups.size());
  Contradictions counts{std::vector<std::int32_t>(groups.size()),
                        std::vector<std::int32_t>(groups.size())};
  for (Node u = 0; u < graph.nodes(); ++u) {
    if (groups[u] < 0) continue;
    std::int32_t across = 0, within = 0;
    for (Arc arc = graph.begin(u); arc < graph.end(u); ++arc) {
      const std::int32_t group = groups[graph.neighbors[arc]];
      const bool positive = graph.weights[arc] > 0;
      across += positive & (group != groups[u]) & (group >= 0);
      within += !positive & (group == groups[u]);
    }
    counts.positive_across[u] = across;
    counts.negative_within[u] = within;
  }
  return counts;
}

}  // namespace sygno
