// Each edge points at its end of higher degree, so a triangle is found once, from its lowest node,
// and no hub's row is ever scanned.
#include "graph/triangles.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/parallel.hpp"

namespace sygno {

void count_triangles(const SignedGraph& graph, int threads, Cancellation& cancellation,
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

}  // namespace sygno
