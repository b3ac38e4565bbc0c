// Nodes that every parent places alike, relative to each other, and that touch, form a cluster.
// Flipping whole clusters is a small problem of the same kind, which holds all of the parents
// (Houdayer and Martin's renormalisation).
#include "frustration/recombination.hpp"

#include <algorithm>

#include "frustration/annealing.hpp"
#include "frustration/descent.hpp"
#include "frustration/reduction.hpp"
#include "graph/combine.hpp"

namespace sygno {
namespace {

constexpr double kSweepsPerNode = 2;  // of the clusters' graph: more would be wasted on a tiny one

// Each node's cluster, and their number.
std::pair<std::vector<Node>, Node> find_clusters(const SignedGraph& graph,
                                                 std::span<const Camps* const> parents) {
  std::vector<std::uint32_t> pattern(graph.nodes());
  for (const Camps* parent : parents) {
    for (Node u = 0; u < graph.nodes(); ++u) {
      pattern[u] = pattern[u] << 1 | ((*parent)[u] != (*parents[0])[u]);
    }
  }
  std::vector<Node> cluster(graph.nodes(), -1), pending;
  Node count = 0;
  for (Node root = 0; root < graph.nodes(); ++root) {
    if (cluster[root] >= 0) continue;
    cluster[root] = count;
    for (pending.push_back(root); !pending.empty();) {
      const Node u = pending.back();
      pending.pop_back();
      for (Arc arc = graph.begin(u); arc < graph.end(u); ++arc) {
        const Node v = graph.neighbors[arc];
        if ((cluster[v] >= 0) | (pattern[v] != pattern[root])) continue;
        cluster[v] = count;
        pending.push_back(v);
      }
    }
    ++count;
  }
  return {cluster, count};
}

// The clusters' graph, signed so that leaving every cluster at +1 is the split `camps`.
SignedGraph contract(const SignedGraph& graph, const std::vector<Node>& cluster, Node clusters,
                     const Camps& camps) {
  std::vector<Node> order(graph.nodes()), next(clusters + 1);
  for (const Node own : cluster) ++next[own + 1];
  for (Node own = 0; own < clusters; ++own) next[own + 1] += next[own];
  for (Node u = 0; u < graph.nodes(); ++u) order[next[cluster[u]]++] = u;

  std::vector<Node> sources, targets;
  std::vector<double> weights;
  std::vector<std::ptrdiff_t> edge_to(clusters, -1);
  for (const Node u : order) {
    for (Arc arc = graph.begin(u); arc < graph.end(u); ++arc) {
      const Node v = graph.neighbors[arc], other = cluster[v];
      if (other <= cluster[u]) continue;
      if (edge_to[other] < 0 || sources[edge_to[other]] != cluster[u]) {
        edge_to[other] = static_cast<std::ptrdiff_t>(weights.size());
        sources.push_back(cluster[u]);
        targets.push_back(other);
        weights.push_back(0);
      }
      weights[edge_to[other]] += graph.weights[arc] * (camps[u] * camps[v]);
    }
  }
  for (double& weight : weights) {
    weight = std::abs(weight) < kLeastWeight ? 0 : std::clamp(weight, -kMostWeight, kMostWeight);
  }
  return combine_edges(clusters, sources, targets, weights, Combine::kSum).graph;
}

}  // namespace

Camps recombine(const SignedGraph& graph, std::span<const Camps* const> parents, double nanoseconds,
                Simd simd, Random& random, const Deadline& deadline, Cancellation& cancellation) {
  const auto [cluster, clusters] = find_clusters(graph, parents);
  const SignedGraph small = contract(graph, cluster, clusters, *parents[0]);
  Camps best(clusters, 1);
  double least = descend(small, best, cancellation);

  const Reduction reduction(small, cancellation);
  const SignedGraph& kernel = reduction.kernel();
  auto consider = [&](const Camps& kernel_camps) {
    Camps flips = reduction.lift(kernel_camps);
    const double value = descend(small, flips, cancellation);
    if (value > least) return;
    least = value;
    best = std::move(flips);
  };
  if (kernel.arcs() == 0) {
    consider(Camps(kernel.nodes(), 1));
  } else {
    const Annealer annealer(kernel, simd);
    const double sweeps =
        std::min(kSweepsPerNode * kernel.nodes(), nanoseconds / annealer.nanoseconds_per_sweep());
    consider(
        annealer.run(1 + static_cast<std::int64_t>(sweeps), random, deadline, cancellation)[0]);
  }
  Camps child(*parents[0]);
  for (Node u = 0; u < graph.nodes(); ++u)
    child[u] = static_cast<std::int8_t>(child[u] * best[cluster[u]]);
  return child;
}

}  // namespace sygno
