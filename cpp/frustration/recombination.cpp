// Nodes that every parent places alike, relative to each other, and that touch, form a cluster.
// Flipping whole clusters is a small problem of the same kind, which holds all of the parents
// (Houdayer and Martin's renormalisation).
#include "frustration/recombination.hpp"

#include <algorithm>

#include "frustration/annealing.hpp"
#include "frustration/descent.hpp"
#include "frustration/reduction.hpp"
#include "graph/contraction.hpp"
#include "graph/heavy_clusters.hpp"

namespace sygno {
namespace {

constexpr double kSweepsPerNode = 2;  // of the clusters' graph: more would be wasted on a tiny one

Parts find_clusters(const SignedGraph& graph, std::span<const Camps* const> parents) {
  std::vector<std::uint64_t> patterns(graph.nodes());
  for (const Camps* parent : parents) {
    for (Node u = 0; u < graph.nodes(); ++u)
      patterns[u] = patterns[u] << 1 | ((*parent)[u] != (*parents[0])[u]);
  }
  return connected_parts(graph, patterns);
}

}  // namespace

Camps flip_heavy_clusters(const SignedGraph& graph, Camps camps, double nanoseconds, Simd simd,
                          Random& random, const Deadline& deadline, Cancellation& cancellation) {
  auto satisfied = [&](Node u, Node v, double weight) { return weight * camps[u] * camps[v] > 0; };
  for (double share = kClustersKept; share * graph.nodes() >= 2 && !deadline.passed();
       share *= kClustersKept) {
    const Parts clusters = find_heavy_clusters(graph, static_cast<Node>(share * graph.nodes()),
                                               satisfied, cancellation);
    camps = flip_clusters(graph, camps, clusters, share * nanoseconds, simd, random, deadline,
                          cancellation);
  }
  return camps;
}

Camps recombine(const SignedGraph& graph, std::span<const Camps* const> parents, double nanoseconds,
                Simd simd, Random& random, const Deadline& deadline, Cancellation& cancellation) {
  return flip_clusters(graph, *parents[0], find_clusters(graph, parents), nanoseconds, simd, random,
                       deadline, cancellation);
}

Camps flip_clusters(const SignedGraph& graph, const Camps& camps, const Parts& clusters,
                    double nanoseconds, Simd simd, Random& random, const Deadline& deadline,
                    Cancellation& cancellation) {
  cancellation.check();
  // Signed so that leaving every cluster at +1 is the given split.
  const SignedGraph small = contract(graph, clusters, camps);
  Camps best(clusters.count, 1);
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
  Camps child(camps);
  for (Node u = 0; u < graph.nodes(); ++u)
    child[u] = static_cast<std::int8_t>(child[u] * best[clusters.of[u]]);
  return child;
}

}  // namespace sygno
