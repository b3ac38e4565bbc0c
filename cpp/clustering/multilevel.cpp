#include "clustering/multilevel.hpp"

#include "clustering/local_search.hpp"
#include "graph/aggregation.hpp"
#include "graph/heavy_clusters.hpp"
#include "runtime/memory.hpp"

namespace sygno {
namespace {

// Numbers the labels from 0, and returns the earlier label of each number, followed by the unused
// labels below `bound`. A group that gets its label back need not be moved node by node.
Labels number_compactly(Labels& labels, Node bound) {
  Labels numbers(bound, -1), earlier;
  for (Node& label : labels) {
    if (numbers[label] < 0) {
      numbers[label] = static_cast<Node>(earlier.size());
      earlier.push_back(label);
    }
    label = numbers[label];
  }
  for (Node label = 0; label < bound; ++label) {
    if (numbers[label] < 0) earlier.push_back(label);
  }
  return earlier;
}

}  // namespace

Labels Multilevel::regroup(const SignedGraph& graph, const Labels& labels) {
  if (!has_time_to_contract(graph)) return labels;
  const Parts parts = grow_pieces(graph, labels);
  return parts.count == graph.nodes() ? labels : move_parts(graph, labels, parts, false);
}

Labels Multilevel::recombine(const SignedGraph& graph, const Labels& best, const Labels& other) {
  if (!has_time_to_contract(graph)) return best;
  std::vector<std::uint64_t> keys(graph.nodes());
  for (Node u = 0; u < graph.nodes(); ++u)
    keys[u] = static_cast<std::uint64_t>(best[u]) << 32 | other[u];
  return move_parts(graph, best, connected_parts(graph, keys), true);
}

Labels Multilevel::move_heavy_clusters(const SignedGraph& graph, Labels labels) {
  auto binds = [&](Node u, Node v, double weight) { return weight > 0 && labels[u] == labels[v]; };
  for (double share = kClustersKept; has_time_to_contract(graph); share *= kClustersKept) {
    const auto wanted = static_cast<Node>(share * graph.nodes());
    const Parts parts = find_heavy_clusters(graph, wanted, binds, meter_.cancellation());
    meter_.add(tuning::kWorkPerCoarseArc * graph.arcs() / 2);
    labels = move_parts(graph, labels, parts, true);
    if (parts.count > wanted) break;  // the clusters are whole groups
  }
  return labels;
}

// Contraction cannot be cut short, and at worst keeps every arc.
bool Multilevel::has_time_to_contract(const SignedGraph& graph) const {
  return meter_.has_time_for((2 * tuning::kWorkPerPassArc + tuning::kWorkPerCoarseArc) *
                             graph.arcs());
}

// Each node that is still alone joins the piece of its own group that it agrees with most.
Parts Multilevel::grow_pieces(const SignedGraph& graph, const Labels& labels) {
  Parts parts{Labels(graph.nodes())};
  std::iota(parts.of.begin(), parts.of.end(), 0);
  std::vector<char> alone(graph.nodes(), true);
  std::vector<double> nets(graph.nodes());
  for (const Node u : shuffled_nodes(graph.nodes(), random_)) {
    if (!alone[u]) continue;
    meter_.add(tuning::kWorkPerVisit + 2 * tuning::kWorkPerPassArc * graph.degree(u));
    const auto neighbors = std::span(graph.neighbors).subspan(graph.begin(u), graph.degree(u));
    for (const double* weight = graph.weights_at(u).data(); const Node v : neighbors)
      nets[parts.of[v]] += *weight++;
    double most = 0;
    for (const Node v : neighbors) {
      const double net = std::exchange(nets[parts.of[v]], 0);
      if (net <= most || labels[v] != labels[u]) continue;
      most = net;
      parts.of[u] = parts.of[v];
    }
    if (most > 0) alone[u] = alone[parts.of[u]] = false;
  }
  parts.count = renumber(parts.of, graph.nodes());
  return parts;
}

// Returns the graph of the parts. Its rows are not sorted, which no move needs, and which would
// take longer than summing them.
SignedGraph Multilevel::coarsen(const SignedGraph& graph, const Parts& parts) {
  SignedGraph small;
  small.offsets.reserve(parts.count + std::size_t{1});
  reserve_large(small.neighbors, graph.arcs());
  reserve_large(small.weights, graph.arcs());
  aggregate(
      GroupMembers(parts.of, 0, parts.count), parts.count,
      [&](Node, Node u, auto add) {
        for (Arc arc = graph.begin(u), end = graph.end(u); arc < end; ++arc)
          add(parts.of[graph.neighbors[arc]], graph.weights[arc]);
        meter_.add(tuning::kWorkPerVisit + tuning::kWorkPerPassArc * graph.degree(u));
      },
      [&](Node, std::span<const Node> others, const double* sums) {
        for (const Node other : others) {
          if (sums[other] == 0) continue;
          small.neighbors.push_back(other);
          small.weights.push_back(sums[other]);
        }
        small.offsets.push_back(static_cast<Arc>(small.neighbors.size()));
        meter_.add(tuning::kWorkPerCoarseArc * others.size());
      });
  return small;
}

Labels Multilevel::move_parts(const SignedGraph& graph, const Labels& labels, const Parts& parts,
                              bool with_kicks) {
  const SignedGraph small = coarsen(graph, parts);
  Labels of_parts(parts.count);
  for (Node u = 0; u < graph.nodes(); ++u) of_parts[parts.of[u]] = labels[u];
  const Labels earlier_numbers = number_compactly(of_parts, std::min(most_groups_, graph.nodes()));
  LocalSearch<false, false> search(small, std::min(most_groups_, small.nodes()), rounding_, random_,
                                   meter_);
  search.adopt(of_parts);
  search.descend();
  search.adopt(regroup(small, search.labels()));
  search.drift();
  if (with_kicks) {
    const double end = meter_.work() + tuning::kRecombiningSweeps * graph.arcs();
    const std::int64_t kicks = std::int64_t{tuning::kRecombiningKicksPerPart} * small.nodes();
    for (std::int64_t kick = 0; kick < kicks && meter_.work() < end && !meter_.expired(); ++kick)
      search.kick(1 + static_cast<int>(kick % tuning::kRecombiningStrength));
  }
  Labels result(graph.nodes());
  for (Node u = 0; u < graph.nodes(); ++u)
    result[u] = earlier_numbers[search.labels()[parts.of[u]]];
  return result;
}

}  // namespace sygno
