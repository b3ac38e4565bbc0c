#include "graph/triangles.hpp"

#include <algorithm>
#include <cmath>

#include "agreement/agreement.hpp"
#include "graph/dense.hpp"
#include "runtime/parallel.hpp"

namespace sygno {

namespace {

constexpr double kLeastDenseShare = 0.1;  // of pairs with an edge, for whole rows to be faster
constexpr Arc kWindow = 8, kAhead = 2 * kWindow;
constexpr std::size_t kNodesPerRun = 64;

// Read as votes, two rows agree on a node that closes two paths of the same sign.
void compare_rows(const SignedGraph& graph, Simd simd, int threads, Cancellation& cancellation,
                  std::int64_t* counts) {
  const std::size_t nodes = graph.nodes();
  std::vector<std::uint8_t> signs(nodes * nodes);
  write_matrix(graph, signs.data(),
               [](double weight) { return static_cast<std::uint8_t>(1 + (weight < 0)); });
  const CastMatrix rows{signs.data(), nodes, nodes};
  const auto friends = count_agreement(rows, {0, 1}, simd, threads, cancellation).shared;
  const PairCounts both = count_agreement(rows, {0, 1, -1}, simd, threads, cancellation);
  for (std::size_t row = 0; row < nodes * nodes; row += nodes, counts += 4) {
    std::int64_t twice[4] = {};
    for (int negative = 0; negative < 2; ++negative) {
      std::int32_t friendly = 0, alike = 0, common = 0;
      for (std::size_t at = row; at < row + nodes; ++at) {
        const std::int32_t joined = -(signs[at] == 1 + negative);
        friendly += friends[at] & joined;
        alike += both.agree[at] & joined;
        common += both.shared[at] & joined;
      }
      twice[negative] += friendly;
      twice[negative + 1] += common - alike;
      twice[negative + 2] += alike - friendly;
    }
    std::ranges::transform(twice, counts, [](std::int64_t count) { return count / 2; });
  }
}

// Each edge points at its end of higher degree, so a triangle is found once, from its lowest node,
// and no hub's row is ever scanned.
void follow_edges(const SignedGraph& graph, int threads, Cancellation& cancellation,
                  std::int64_t* counts) {
  const std::size_t nodes = graph.nodes();
  // Twice the neighbour, plus 1 if the edge is negative. Which arcs point upward cannot be
  // predicted, so each is written, and kept without a branch.
  auto upward = large_vector<std::uint32_t>(graph.arcs() / 2 + kAhead);
  std::vector<Arc> offsets(nodes + 1);
  const auto rank = [&](Node u) { return std::int64_t{graph.degree(u)} << 32 | u; };
  for (Node u = 0, kept = 0; u < graph.nodes(); offsets[++u] = kept) {
    const std::int64_t own = rank(u);
    for (Arc arc = graph.begin(u), end = graph.end(u); arc < end; ++arc) {
      const Node v = graph.neighbors[arc];
      upward[kept] = 2u * v + std::signbit(graph.weights[arc]);
      kept += own < rank(v);
    }
  }
  auto row = [&](std::size_t u) {
    return std::span(upward).subspan(offsets[u], offsets[u + 1] - offsets[u]);
  };

  constexpr int kMostParts = 8;  // each has counts of its own
  const int parts = threads_for(5.0 * graph.arcs(), std::min(threads, kMostParts));
  std::vector<std::vector<std::int64_t>> found(parts);
  std::fill_n(counts, 4 * nodes, 0);
  parallel_for(parts, parts, cancellation, [&](std::size_t part) {
    if (part > 0) found[part] = large_vector<std::int64_t>(4 * nodes);
    std::int64_t* const own = part > 0 ? found[part].data() : counts;
    std::vector<std::uint8_t> marks(nodes);  // 1 for a positive edge from u, 2 for a negative one
    std::uint8_t* const mark = marks.data();
    std::vector<std::uint32_t> closing(nodes + kWindow);
    // The parts take turns at runs of nodes.
    for (std::size_t u = part * kNodesPerRun, visits = 0; u < nodes;
         u += (u + 1) % kNodesPerRun ? 1 : 1 + (parts - 1) * kNodesPerRun) {
      const auto from_u = row(u);
      if (from_u.size() < 2) continue;
      if ((visits += from_u.size()) > 1024) cancellation.check(), visits = 0;
      for (const std::uint32_t uw : from_u) mark[uw / 2] = static_cast<std::uint8_t>(1 + uw % 2);
      for (const std::uint32_t& uv : from_u) {
        SYGNO_PREFETCH(&upward[offsets[(&uv)[kAhead] / 2]]);
        // Neither a short row's length nor whether a path closes can be predicted. So the row is
        // read in whole windows, and the paths that close are gathered without a branch.
        std::size_t closed = 0;
        for (Arc first = offsets[uv / 2], end = offsets[uv / 2 + 1]; first < end;
             first += kWindow) {
          SYGNO_UNROLL(8)
          for (Arc i = 0; i < kWindow; ++i) {
            const std::uint32_t vw = closing[closed] = upward[first + i];
            closed += (mark[vw / 2] != 0) & (first + i < end);
          }
        }
        for (const std::uint32_t vw : std::span(closing).first(closed)) {
          const std::size_t negative = uv % 2 + vw % 2 + mark[vw / 2] - 1;
          for (const std::size_t node : {u, std::size_t{uv / 2}, std::size_t{vw / 2}})
            ++own[4 * node + negative];
        }
      }
      for (const std::uint32_t uw : from_u) mark[uw / 2] = 0;
    }
  });
  for (const auto& own : found) std::transform(own.begin(), own.end(), counts, counts, std::plus());
}

}  // namespace

void count_triangles(const SignedGraph& graph, Simd simd, int threads, Cancellation& cancellation,
                     std::int64_t* counts) {
  constexpr Node kMostDenseNodes = 40'000;  // the square still fits the sums
  const bool dense = graph.arcs() > kLeastDenseShare * graph.nodes() * graph.nodes() &&
                     graph.nodes() <= kMostDenseNodes;
  dense ? compare_rows(graph, simd, threads, cancellation, counts)
        : follow_edges(graph, threads, cancellation, counts);
}

}  // namespace sygno
