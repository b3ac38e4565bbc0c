#include "graph/combine.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "runtime/memory.hpp"

namespace sygno {
namespace {

constexpr double kCancellation = 1e-12;  // a sum this small beside its terms is 0, but for rounding

struct Edge {
  Node low;
  Node high;
  double weight;
};

// A stable counting sort.
template <Node Edge::* key>
void sort_by(Node nodes, const std::vector<Edge>& edges, std::vector<Edge>& sorted) {
  std::vector<Arc> next(nodes + std::size_t{1});
  for (const Edge& edge : edges) ++next[edge.*key + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  for (const Edge& edge : edges) sorted[next[edge.*key]++] = edge;
}

// `copies` are sorted by weight.
double combined_weight(std::span<const Edge> copies, Combine rule) {
  const double least = copies.front().weight, most = copies.back().weight;
  if (least == most && (rule == Combine::kAgreeing || rule == Combine::kMean)) return least;
  double sum = 0;
  for (const Edge& copy : copies) sum += copy.weight;
  if (std::abs(sum) <= kCancellation * std::max(-least, most)) return 0;
  if (rule == Combine::kSign) return std::copysign(1.0, sum);
  return rule == Combine::kMean ? sum / copies.size() : sum;
}

// Edges in order of (low, high) fill every row in order.
SignedGraph to_rows(Node nodes, std::span<const Edge> edges) {
  SignedGraph graph{std::vector<Arc>(nodes + std::size_t{1}), large_vector<Node>(2 * edges.size()),
                    large_vector<double>(2 * edges.size())};
  for (const Edge& edge : edges) {
    ++graph.offsets[edge.low + 1];
    ++graph.offsets[edge.high + 1];
  }
  std::partial_sum(graph.offsets.begin(), graph.offsets.end(), graph.offsets.begin());
  std::vector<Arc> next(graph.offsets);
  for (const Edge& edge : edges) {
    for (const auto& [from, to] :
         {std::pair(edge.low, edge.high), std::pair(edge.high, edge.low)}) {
      graph.neighbors[next[from]] = to;
      graph.weights[next[from]++] = edge.weight;
    }
  }
  return graph;
}

}  // namespace

Combined combine_edges(Node nodes, std::span<const Node> sources, std::span<const Node> targets,
                       std::span<const double> weights, Combine rule) {
  const std::size_t count = weights.size();
  if (nodes < 0 || sources.size() != count || targets.size() != count ||
      count > std::numeric_limits<Arc>::max() / 2) {
    throw std::invalid_argument("three arrays of one length, under a billion, are needed");
  }
  std::vector<Edge> edges;
  reserve_large(edges, count);
  for (std::size_t i = 0; i < count; ++i) {
    const auto [low, high] = std::minmax(sources[i], targets[i]);
    if (low < 0 || high >= nodes) throw std::invalid_argument("a node is out of range");
    if (weights[i] != 0) check_weight(low, high, weights[i]);
    edges.push_back({low, high, weights[i]});
  }
  if (!std::ranges::is_sorted(
          edges, {}, [](const Edge& edge) { return std::int64_t{edge.low} << 32 | edge.high; })) {
    std::vector<Edge> by_high = large_vector<Edge>(count);
    sort_by<&Edge::high>(nodes, edges, by_high);
    sort_by<&Edge::low>(nodes, by_high, edges);
  }

  Combined result;
  result.loops.resize(nodes);
  std::size_t kept = 0;
  for (auto first = edges.begin(), last = first; first != edges.end(); first = last) {
    last = std::find_if(first, edges.end(), [&](const Edge& edge) {
      return edge.low != first->low || edge.high != first->high;
    });
    if (last - first > 1) {
      std::sort(first, last, [](const Edge& a, const Edge& b) { return a.weight < b.weight; });
      result.merged += last - first - 1;
      if (rule == Combine::kAgreeing && first->weight != (last - 1)->weight) {
        result.disagreeing = {first->low, first->high};
        return result;
      }
    }
    const double weight = combined_weight({first, last}, rule);
    if (weight == 0) {
      ++result.cancelled;
    } else if (first->low == first->high) {
      result.loops[first->low] = weight;
    } else {
      check_weight(first->low, first->high, weight);
      edges[kept++] = {first->low, first->high, weight};
    }
  }
  result.graph = to_rows(nodes, {edges.data(), kept});
  return result;
}

}  // namespace sygno
