// Nodes that heavy edges tie together only move as one, so searches move them as clusters.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "graph/contraction.hpp"
#include "runtime/cancellation.hpp"

namespace sygno {

constexpr double kLeastScaleRatio = 100, kLeastMeanRatio = 8;
constexpr double kClustersKept = 0.6;  // from one level of heavy clusters to the next

// Whether the heaviest edge dwarfs a quarter of the edges, and the others are far heavier than
// those and hold most of the weight.
inline bool has_many_scales(const SignedGraph& graph) {
  double heaviest = 0;
  for (const double weight : graph.weights) heaviest = std::max(heaviest, std::abs(weight));
  double light_arcs = 0, light_weight = 0, heavy_weight = 0;
  for (const double weight : graph.weights) {
    const bool is_light = kLeastScaleRatio * std::abs(weight) < heaviest;
    light_arcs += is_light;
    (is_light ? light_weight : heavy_weight) += std::abs(weight);
  }
  // Reductions leave a few heavy edges between the hubs of any social network, which matter little.
  // They can put the line between weights as close as 1 and 2, so the two means are compared too.
  return 4 * light_arcs > graph.arcs() && heavy_weight > light_weight &&
         heavy_weight * light_arcs > kLeastMeanRatio * light_weight * (graph.arcs() - light_arcs);
}

// Joins the ends of edges that `holds(u, v, weight)`, the heaviest first, until `count` clusters
// are left.
Parts find_heavy_clusters(const SignedGraph& graph, Node count, auto holds,
                          Cancellation& cancellation) {
  constexpr std::size_t kEdgesBetweenChecks = 1 << 14;
  std::vector<std::tuple<double, Node, Node>> edges;
  for (Node u = 0; u < graph.nodes(); ++u) {
    for (Arc arc = graph.begin(u); arc < graph.end(u); ++arc) {
      const Node v = graph.neighbors[arc];
      const double weight = graph.weights[arc];
      if (u < v && holds(u, v, weight)) edges.emplace_back(std::abs(weight), u, v);
    }
  }
  cancellation.check();
  std::ranges::make_heap(edges);
  std::vector<std::uint64_t> leaders(graph.nodes());
  std::iota(leaders.begin(), leaders.end(), 0);
  auto root = [&](std::uint64_t u) {
    while (leaders[u] != u) u = leaders[u] = leaders[leaders[u]];
    return u;
  };
  for (Node left = graph.nodes(); left > count && !edges.empty(); edges.pop_back()) {
    if (edges.size() % kEdgesBetweenChecks == 0) cancellation.check();
    std::ranges::pop_heap(edges);
    const auto [size, u, v] = edges.back();
    const std::uint64_t first = root(u), second = root(v);
    leaders[first] = second;
    left -= first != second;
  }
  for (Node u = 0; u < graph.nodes(); ++u) leaders[u] = root(u);
  cancellation.check();
  return connected_parts(graph, leaders);
}

}  // namespace sygno
