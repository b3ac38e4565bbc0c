#include "graph/combine.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "runtime/memory.hpp"

namespace sygno {
namespace {

constexpr double kCancellation = 1e-12;  // a sum this small beside its terms is 0, but for rounding
constexpr double kLargestExactSum = 0x1p53;  // of whole numbers

struct Edge {
  Node source;
  Node target;
  double weight;
};

// Visits each edge, for passes that write all over memory and are slow enough to need interrupting.
template <class Visit>
void visit_edges(std::span<const Edge> edges, Cancellation& cancellation, Visit visit) {
  constexpr std::size_t kEdgesBetweenChecks = 1 << 18;
  while (!edges.empty()) {
    cancellation.check();
    const std::size_t count = std::min(edges.size(), kEdgesBetweenChecks);
    for (const Edge& edge : edges.first(count)) visit(edge);
    edges = edges.subspan(count);
  }
}

// A stable counting sort.
template <Node Edge::* key>
void sort_by(Node nodes, const std::vector<Edge>& edges, std::vector<Edge>& sorted,
             Cancellation& cancellation) {
  std::vector<Arc> next = large_vector<Arc>(nodes + std::size_t{1});
  for (const Edge& edge : edges) ++next[edge.*key + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  visit_edges(edges, cancellation, [&](const Edge& edge) { sorted[next[edge.*key]++] = edge; });
}

// `copies` are sorted by weight.
double combined_weight(std::span<const Edge> copies, Combine rule) {
  const double least = copies.front().weight, most = copies.back().weight;
  if (least == most && (rule == Combine::kAgreeing || rule == Combine::kMean)) return least;
  double sum = 0;
  for (const Edge& copy : copies) sum += copy.weight;
  const double largest = std::max(-least, most);
  const bool is_exact = std::abs(sum) >= 1 && largest * copies.size() <= kLargestExactSum;
  if (std::abs(sum) <= kCancellation * largest && !is_exact) return 0;
  if (rule == Combine::kSign) return std::copysign(1.0, sum);
  return rule == Combine::kMean ? sum / copies.size() : sum;
}

// Edges in order of their ends fill every row in order.
SignedGraph to_rows(Node nodes, std::span<const Edge> edges, Cancellation& cancellation) {
  SignedGraph graph{large_vector<Arc>(nodes + std::size_t{1}), large_vector<Node>(2 * edges.size()),
                    large_vector<double>(2 * edges.size())};
  for (const Edge& edge : edges) {
    ++graph.offsets[edge.source + 1];
    ++graph.offsets[edge.target + 1];
  }
  std::partial_sum(graph.offsets.begin(), graph.offsets.end(), graph.offsets.begin());
  std::vector<Arc> next = large_copy(graph.offsets);
  visit_edges(edges, cancellation, [&](const Edge& edge) {
    for (const auto& [from, to] :
         {std::pair(edge.source, edge.target), std::pair(edge.target, edge.source)}) {
      graph.neighbors[next[from]] = to;
      graph.weights[next[from]++] = edge.weight;
    }
  });
  return graph;
}

void check_lengths(Node nodes, std::size_t sources, std::size_t targets, std::size_t weights) {
  if (nodes < 0 || sources != weights || targets != weights ||
      weights > std::numeric_limits<Arc>::max() / 2) {
    throw std::invalid_argument("three arrays of one length, under a billion, are needed");
  }
}

// Returns the edges in order of their ends. Without direction, the lower end comes first.
std::vector<Edge> sorted_edges(Node nodes, std::span<const Node> sources,
                               std::span<const Node> targets, std::span<const double> weights,
                               bool directed, Cancellation& cancellation) {
  const std::size_t count = weights.size();
  check_lengths(nodes, sources.size(), targets.size(), count);
  std::vector<Edge> edges;
  reserve_large(edges, count);
  for (std::size_t i = 0; i < count; ++i) {
    const Node first = sources[i], second = targets[i];
    const auto [low, high] = std::minmax({first, second});
    if (low < 0 || high >= nodes) throw std::invalid_argument("a node is out of range");
    const Node source = directed ? first : low, target = directed ? second : high;
    if (weights[i] != 0) check_weight(source, target, weights[i]);
    edges.push_back({source, target, weights[i]});
  }
  if (!std::ranges::is_sorted(edges, {}, [](const Edge& edge) {
        return std::int64_t{edge.source} << 32 | edge.target;
      })) {
    std::vector<Edge> by_target = large_vector<Edge>(count);
    sort_by<&Edge::target>(nodes, edges, by_target, cancellation);
    sort_by<&Edge::source>(nodes, by_target, edges, cancellation);
  }
  return edges;
}

// Leaves one edge for each pair of the sorted edges, or stops at a pair whose copies disagree.
void merge_copies(std::vector<Edge>& edges, Combine rule, Merges& result) {
  std::size_t kept = 0;
  for (auto first = edges.begin(), last = first; first != edges.end(); first = last) {
    last = std::find_if(first, edges.end(), [&](const Edge& edge) {
      return edge.source != first->source || edge.target != first->target;
    });
    if (last - first > 1) {
      std::sort(first, last, [](const Edge& a, const Edge& b) { return a.weight < b.weight; });
      result.merged += last - first - 1;
      if (rule == Combine::kAgreeing && first->weight != (last - 1)->weight) {
        result.disagreeing = {first->source, first->target};
        break;
      }
    }
    const double weight = combined_weight({first, last}, rule);
    if (weight == 0) {
      ++result.cancelled;
    } else {
      check_weight(first->source, first->target, weight);
      edges[kept++] = {first->source, first->target, weight};
    }
  }
  edges.resize(kept);
}

// Returns the arcs as they are if they are in order, distinct and valid, as most files list them.
std::optional<CombinedArcs> copy_sorted_arcs(Node nodes, std::span<const Node> sources,
                                             std::span<const Node> targets,
                                             std::span<const double> weights) {
  check_lengths(nodes, sources.size(), targets.size(), weights.size());
  CombinedArcs result;
  result.offsets.resize(nodes + std::size_t{1});
  std::int64_t previous = -1;
  for (std::size_t arc = 0; arc < weights.size(); ++arc) {
    const Node source = sources[arc], target = targets[arc];
    const auto [low, high] = std::minmax({source, target});
    const std::int64_t ends = std::int64_t{source} << 32 | target;
    if (low < 0 || high >= nodes || ends <= previous || weights[arc] == 0) return std::nullopt;
    check_weight(source, target, weights[arc]);
    previous = ends;
    result.offsets[source + 1] = static_cast<Arc>(arc + 1);
    result.loops += low == high;
  }
  // A node with no arc ends where the one before it does.
  std::partial_sum(result.offsets.begin(), result.offsets.end(), result.offsets.begin(),
                   [](Arc before, Arc end) { return std::max(before, end); });
  result.targets = large_copy(targets);
  result.weights = large_copy(weights);
  return result;
}

// The arcs that reach each node, in order of their sources.
SignedGraph incoming_rows(const ArcRows& rows) {
  const auto nodes = static_cast<Node>(rows.offsets.size()) - 1;
  check_lengths(nodes, rows.targets.size(), rows.targets.size(), rows.weights.size());
  SignedGraph incoming{std::vector<Arc>(nodes + std::size_t{1}),
                       large_vector<Node>(rows.targets.size()),
                       large_vector<double>(rows.targets.size())};
  if (!copy_if_tidy(rows, incoming.neighbors.data(), incoming.weights.data()))
    throw std::invalid_argument("the arcs' rows are not in order");
  for (const Node target : rows.targets) ++incoming.offsets[target + 1];
  std::partial_sum(incoming.offsets.begin(), incoming.offsets.end(), incoming.offsets.begin());
  std::vector<Arc> next(incoming.offsets);
  for (Node u = 0; u < nodes; ++u) {
    for (Arc arc = rows.offsets[u]; arc < rows.offsets[u + 1]; ++arc) {
      const Arc place = next[rows.targets[arc]]++;
      incoming.neighbors[place] = u;
      incoming.weights[place] = rows.weights[arc];
    }
  }
  return incoming;
}

// Combines an arc with its reverse. Each pair comes here once from either end.
double fold_pair(Edge arc, double back, Combine rule, FoldedArcs& result) {
  const auto [u, v, forth] = arc;
  const Edge copies[] = {{u, v, std::min(forth, back)}, {u, v, std::max(forth, back)}};
  const double weight = combined_weight(copies, rule);
  result.merged += u < v;
  result.cancelled += u < v && weight == 0;
  if (rule == Combine::kAgreeing && forth != back && !result.disagreeing)
    result.disagreeing = {u, v};
  if (const double lighter = std::min(forth, -back); lighter > 0) {
    result.opposed_sources.push_back(u);
    result.opposed_targets.push_back(v);
    result.opposed_costs.push_back(lighter);
  }
  return weight;
}

}  // namespace

Combined combine_edges(Node nodes, std::span<const Node> sources, std::span<const Node> targets,
                       std::span<const double> weights, Combine rule, Cancellation& cancellation) {
  Combined result;
  std::vector<Edge> edges = sorted_edges(nodes, sources, targets, weights, false, cancellation);
  merge_copies(edges, rule, result);
  result.loops.resize(nodes);
  std::size_t kept = 0;
  for (const Edge& edge : edges) {
    if (edge.source == edge.target) {
      result.loops[edge.source] = edge.weight;
    } else {
      edges[kept++] = edge;
    }
  }
  result.graph = to_rows(nodes, {edges.data(), kept}, cancellation);
  return result;
}

CombinedArcs combine_arcs(Node nodes, std::span<const Node> sources, std::span<const Node> targets,
                          std::span<const double> weights, Combine rule,
                          Cancellation& cancellation) {
  if (auto sorted = copy_sorted_arcs(nodes, sources, targets, weights)) return std::move(*sorted);
  CombinedArcs result;
  std::vector<Edge> arcs = sorted_edges(nodes, sources, targets, weights, true, cancellation);
  merge_copies(arcs, rule, result);
  result.offsets.resize(nodes + std::size_t{1});
  reserve_large(result.targets, arcs.size());
  reserve_large(result.weights, arcs.size());
  for (const Edge& arc : arcs) {
    ++result.offsets[arc.source + 1];
    result.targets.push_back(arc.target);
    result.weights.push_back(arc.weight);
    result.loops += arc.source == arc.target;
  }
  std::partial_sum(result.offsets.begin(), result.offsets.end(), result.offsets.begin());
  return result;
}

FoldedArcs fold_arcs(const ArcRows& rows, Combine rule) {
  const SignedGraph incoming = incoming_rows(rows);
  const Node nodes = incoming.nodes();
  FoldedArcs result;
  SignedGraph& graph = result.graph;
  result.loops.resize(nodes);
  reserve_large(graph.neighbors, 2 * rows.targets.size());
  reserve_large(graph.weights, 2 * rows.targets.size());
  for (Node u = 0; u < nodes && !result.disagreeing; ++u) {
    Arc out = rows.offsets[u], in = incoming.begin(u);
    while (out < rows.offsets[u + 1] || in < incoming.end(u)) {
      const Node target = out < rows.offsets[u + 1] ? rows.targets[out] : nodes;
      const Node source = in < incoming.end(u) ? incoming.neighbors[in] : nodes;
      const Node v = std::min(target, source);
      const double forth = target == v ? rows.weights[out++] : 0;
      const double back = source == v ? incoming.weights[in++] : 0;
      const Edge lone{u, v, target == v ? forth : back};
      const double weight = source == target && u != v ? fold_pair(lone, back, rule, result)
                                                       : combined_weight({&lone, 1}, rule);
      if (weight == 0) continue;
      check_weight(u, v, weight);
      if (u == v) {
        result.loops[u] = weight;
      } else {
        graph.neighbors.push_back(v);
        graph.weights.push_back(weight);
      }
    }
    graph.offsets.push_back(static_cast<Arc>(graph.neighbors.size()));
  }
  return result;
}

}  // namespace sygno
