// Only closed triads are visited. Those with one or two joined pairs, which are far more numerous,
// follow from each node's numbers of dyads.
#include "graph/triads.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "runtime/memory.hpp"
#include "runtime/parallel.hpp"

namespace sygno {

namespace {

// The arcs between two nodes, as seen from one: two bits for the arc out, then two for the arc in.
using Dyad = std::uint8_t;
constexpr Dyad kDyads = 16;

Dyad reversed(Dyad dyad) { return static_cast<Dyad>(dyad >> 2 | (dyad & 3) << 2); }
std::size_t pattern_of(Dyad uv, Dyad uw, Dyad vw) { return uv | uw << 4 | vw << 8; }

// Each joined pair is kept once, in the row of its end with fewer arcs, so a closed triad is found
// once and no hub's row is ever scanned.
struct UpwardDyads {
  std::vector<std::size_t> offsets;
  std::vector<Node> neighbors;
  std::vector<Dyad> dyads;

  std::size_t nodes() const { return offsets.size() - 1; }
};

// Merges the two entries that opposite arcs leave in one row.
void merge_opposite_arcs(UpwardDyads& graph) {
  std::vector<Dyad> merged(graph.nodes());
  std::size_t kept = 0;
  for (std::size_t u = 0; u < graph.nodes(); ++u) {
    const std::size_t begin = std::exchange(graph.offsets[u], kept), end = graph.offsets[u + 1];
    for (std::size_t at = begin; at < end; ++at) {
      const Node v = graph.neighbors[at];
      graph.neighbors[kept] = v;
      kept += merged[v] == 0;
      merged[v] |= graph.dyads[at];
    }
    for (std::size_t at = graph.offsets[u]; at < kept; ++at)
      graph.dyads[at] = std::exchange(merged[graph.neighbors[at]], 0);
  }
  graph.offsets.back() = kept;
}

UpwardDyads upward_dyads(const ArcList& arcs) {
  const std::size_t size = arcs.weights.size();
  if (arcs.nodes < 0 || arcs.sources.size() != size || arcs.targets.size() != size)
    throw std::invalid_argument("each arc needs a source, a target and a weight");
  std::vector<std::uint32_t> degrees(arcs.nodes);
  for (const auto ends : {arcs.sources, arcs.targets}) {
    for (const Node node : ends) {
      if (node < 0 || node >= arcs.nodes) throw std::invalid_argument("an arc's end is no node");
      ++degrees[node];
    }
  }
  const auto rank = [&](Node u) {
    return std::uint64_t{degrees[u]} << 32 | static_cast<std::uint32_t>(u);
  };
  auto for_each_arc = [&](auto visit) {
    for (std::size_t arc = 0; arc < size; ++arc) {
      const Node u = arcs.sources[arc], v = arcs.targets[arc];
      if (u == v) continue;
      // Neither the sign nor the lower end can be predicted, so they are found without a branch.
      const int downward = rank(v) < rank(u), dyad = 1 + std::signbit(arcs.weights[arc]);
      const Node swap = (u ^ v) & -downward;
      visit(u ^ swap, v ^ swap, static_cast<Dyad>(dyad << 2 * downward));
    }
  };
  UpwardDyads graph{std::vector<std::size_t>(degrees.size() + 1), std::vector<Node>(size),
                    std::vector<Dyad>(size)};
  for_each_arc([&](Node lower, Node, Dyad) { ++graph.offsets[lower]; });
  std::partial_sum(graph.offsets.begin(), graph.offsets.end(), graph.offsets.begin());
  for_each_arc([&](Node lower, Node upper, Dyad dyad) {
    const std::size_t at = --graph.offsets[lower];
    graph.neighbors[at] = upper;
    graph.dyads[at] = dyad;
  });
  merge_opposite_arcs(graph);
  return graph;
}

// Calls tally(counters, u, v, w, pattern) for each closed triad, and adds the counters to `counts`.
template <class Tally>
void tally_closed_triads(const UpwardDyads& graph, std::span<std::int64_t> counts, int threads,
                         Cancellation& cancellation, Tally tally) {
  constexpr int kMostParts = 8;  // each has counters of its own
  const int parts = threads_for(10.0 * graph.offsets.back(), std::min(threads, kMostParts));
  std::vector<std::vector<std::int64_t>> found(parts);
  parallel_for(parts, parts, cancellation, [&](std::size_t part) {
    if (part > 0) found[part] = large_vector<std::int64_t>(counts.size());
    std::int64_t* const own = part > 0 ? found[part].data() : counts.data();
    std::vector<Dyad> from_u(graph.nodes());
    std::vector<std::size_t> closing(graph.nodes());
    for (std::size_t u = part, visits = 0; u < graph.nodes(); u += parts) {
      const std::size_t begin = graph.offsets[u], end = graph.offsets[u + 1];
      if (end - begin < 2) continue;
      if ((visits += end - begin + 1) > 1024) cancellation.check(), visits = 0;
      for (std::size_t uw = begin; uw < end; ++uw) from_u[graph.neighbors[uw]] = graph.dyads[uw];
      for (std::size_t uv = begin; uv < end; ++uv) {
        const Node v = graph.neighbors[uv];
        // Whether a path closes is unpredictable, so those that do are gathered without a branch.
        std::size_t closed = 0;
        for (std::size_t vw = graph.offsets[v], last = graph.offsets[v + 1]; vw < last; ++vw) {
          closing[closed] = vw;
          closed += from_u[graph.neighbors[vw]] != 0;
        }
        for (const std::size_t vw : std::span(closing).first(closed)) {
          const Node w = graph.neighbors[vw];
          tally(own, u, v, w, pattern_of(graph.dyads[uv], from_u[w], graph.dyads[vw]));
        }
      }
      for (std::size_t uw = begin; uw < end; ++uw) from_u[graph.neighbors[uw]] = 0;
    }
  });
  for (const auto& own : found) std::ranges::transform(own, counts, counts.begin(), std::plus());
}

// Counts the triads with one or two joined pairs as if no two neighbours of a node were joined.
void add_open_triads(const UpwardDyads& graph, std::vector<std::int64_t>& counts) {
  auto for_each_dyad = [&](auto visit) {
    for (std::size_t u = 0; u < graph.nodes(); ++u) {
      for (std::size_t at = graph.offsets[u]; at < graph.offsets[u + 1]; ++at)
        visit(u, graph.neighbors[at], graph.dyads[at]);
    }
  };
  std::vector<std::array<std::int32_t, kDyads>> dyads_at(graph.nodes());
  std::vector<std::int64_t> degrees(graph.nodes());
  for_each_dyad([&](std::size_t u, Node v, Dyad dyad) {
    ++dyads_at[u][dyad], ++dyads_at[v][reversed(dyad)];
    ++degrees[u], ++degrees[v];
  });
  for_each_dyad([&](std::size_t u, Node v, Dyad dyad) {
    counts[pattern_of(dyad, 0, 0)] += std::ssize(degrees) - degrees[u] - degrees[v];
  });
  for (const auto& around : dyads_at) {
    for (Dyad uv = 1; uv < kDyads; ++uv) {
      const std::int64_t alike = around[uv];
      if (alike == 0) continue;
      counts[pattern_of(uv, uv, 0)] += alike * (alike - 1) / 2;
      for (Dyad uw = 1; uw < uv; ++uw) counts[pattern_of(uv, uw, 0)] += alike * around[uw];
    }
  }
}

}  // namespace

std::vector<std::int64_t> count_triads(const ArcList& arcs, int threads,
                                       Cancellation& cancellation) {
  const UpwardDyads graph = upward_dyads(arcs);
  std::vector<std::int64_t> closed(kTriadPatterns);
  tally_closed_triads(
      graph, closed, threads, cancellation,
      [](std::int64_t* own, std::size_t, Node, Node, std::size_t pattern) { ++own[pattern]; });
  std::vector<std::int64_t> counts = closed;
  add_open_triads(graph, counts);
  // A closed triad was taken for an open path at each of its nodes, and each of its dyads lost the
  // third node twice, once as a neighbour of either end.
  for (std::size_t pattern = 0; pattern < kTriadPatterns; ++pattern) {
    if (closed[pattern] == 0) continue;
    const Dyad uv = pattern & 15, uw = pattern >> 4 & 15, vw = pattern >> 8 & 15;
    for (const std::size_t path :
         {pattern_of(uv, uw, 0), pattern_of(uv, 0, vw), pattern_of(0, uw, vw)})
      counts[path] -= closed[pattern];
    for (const Dyad dyad : {uv, uw, vw}) counts[pattern_of(dyad, 0, 0)] += closed[pattern];
  }
  return counts;
}

void count_closed_triads(const ArcList& arcs, std::span<const std::int32_t> kind_of,
                         std::size_t kinds, int threads, Cancellation& cancellation,
                         std::int64_t* counts) {
  if (kind_of.size() != kTriadPatterns || std::cmp_greater_equal(std::ranges::max(kind_of), kinds))
    throw std::invalid_argument("each pattern needs one of the kinds, or -1");
  const UpwardDyads graph = upward_dyads(arcs);
  auto tally = [=](std::int64_t* own, std::size_t u, std::size_t v, std::size_t w,
                   std::size_t pattern) {
    if (const std::int32_t kind = kind_of[pattern]; kind >= 0) {
      for (const std::size_t node : {u, v, w}) ++own[kinds * node + kind];
    }
  };
  std::fill_n(counts, kinds * graph.nodes(), 0);
  tally_closed_triads(graph, {counts, kinds * graph.nodes()}, threads, cancellation, tally);
}

}  // namespace sygno
