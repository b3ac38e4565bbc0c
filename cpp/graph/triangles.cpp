#include "graph/triangles.hpp"

#include <algorithm>
#include <cmath>

#include "agreement/agreement.hpp"
#include "graph/dense.hpp"
#include "runtime/parallel.hpp"

namespace sygno {

namespace {

constexpr double kLeastDenseShare = 0.1;  // of pairs with an edge, for whole rows to be faster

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
  // Twice the neighbour, plus 1 if the edge is negative.
  std::vector<std::uint32_t> upward;
  std::vector<Arc> offsets{0};
  upward.reserve(graph.arcs() / 2);
  for (Node u = 0; u < graph.nodes(); ++u) {
    for (Arc arc = graph.begin(u); arc < graph.end(u); ++arc) {
      const Node v = graph.neighbors[arc];
      if (std::pair(graph.degree(u), u) < std::pair(graph.degree(v), v)) {
        upward.push_back(2u * v + (graph.weights[arc] < 0));
      }
    }
    offsets.push_back(static_cast<Arc>(upward.size()));
  }
  auto row = [&](std::size_t u) {
    return std::span(upward).subspan(offsets[u], offsets[u + 1] - offsets[u]);
  };

  constexpr int kMostParts = 8;  // each has counts of its own
  const int parts = threads_for(20.0 * graph.arcs(), std::min(threads, kMostParts));
  std::vector<std::vector<std::int64_t>> found(parts, std::vector<std::int64_t>(4 * nodes));
  parallel_for(parts, parts, cancellation, [&](std::size_t part) {
    std::vector<std::uint8_t> mark(nodes);  // 1 for a positive edge from u, 2 for a negative one
    std::int64_t* own = found[part].data();
    for (std::size_t u = part, visits = 0; u < nodes; u += parts) {
      if ((visits += row(u).size() + 1) > 1024) cancellation.check(), visits = 0;
      for (const std::uint32_t uw : row(u)) mark[uw / 2] = static_cast<std::uint8_t>(1 + uw % 2);
      for (const std::uint32_t uv : row(u)) {
        for (const std::uint32_t vw : row(uv / 2)) {
          if (mark[vw / 2] == 0) continue;
          const std::size_t negative = uv % 2 + vw % 2 + mark[vw / 2] - 1;
          for (const std::size_t node : {u, std::size_t{uv / 2}, std::size_t{vw / 2}})
            ++own[4 * node + negative];
        }
      }
      for (const std::uint32_t uw : row(u)) mark[uw / 2] = 0;
    }
  });
  std::fill_n(counts, 4 * nodes, 0);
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
