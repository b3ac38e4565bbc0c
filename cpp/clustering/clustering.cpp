#include "clustering/clustering.hpp"

#include <array>

#include "clustering/block_bound.hpp"
#include "clustering/blockmodel.hpp"
#include "clustering/rounds.hpp"
#include "frustration/frustration.hpp"

namespace sygno {
namespace {

double absolute_weight(const SignedGraph& graph) {
  return std::transform_reduce(graph.weights.begin(), graph.weights.end(), 0.0, std::plus(),
                               [](double weight) { return std::abs(weight) / 2; });
}

// Whole weights add up exactly, so any gain is real, however small beside the total.
double least_gain(double total_weight, double unit) {
  const double rounding = tuning::kLeastGain * total_weight;
  return unit > 0 && total_weight < 0x1p51 ? std::min(rounding, unit / 4) : rounding;
}

template <template <bool> class Policy>
Found run_rounds(Problem& problem, const Found& start, const Deadline& deadline,
                 Cancellation& cancellation) {
  if (tuning::is_dense(problem.graph))
    return Rounds<Policy<true>>(problem, start, deadline, cancellation).run();
  return Rounds<Policy<false>>(problem, start, deadline, cancellation).run();
}

Clustering search(const SignedGraph& graph, Node most_groups, bool relaxed, Found start,
                  const SearchOptions& options, Cancellation& cancellation) {
  const Deadline deadline(options.time_limit.value_or(std::numeric_limits<double>::infinity()));
  const Labels one_group(graph.nodes(), 0);
  const double total = absolute_weight(graph);
  const double undivided = partition_cost(graph, one_group, relaxed);
  if (most_groups < 2) return {one_group, undivided, undivided};
  if (undivided == 0) {
    start = {one_group, 0};
  } else if (const Camps camps = find_components(graph).camps; satisfies(graph, camps)) {
    start = {labels_of(camps), 0};
  }

  Problem problem{graph, most_groups, options, least_gain(2 * total, options.unit), total};
  Found best = relaxed ? run_rounds<RelaxedPolicy>(problem, start, deadline, cancellation)
                       : run_rounds<StrictPolicy>(problem, start, deadline, cancellation);
  // SRCC has many partitions that cost as much as one group, and say nothing.
  if (undivided < best.value || (relaxed && undivided <= best.value + problem.rounding))
    best = {one_group, undivided};
  return {std::move(best.labels), best.value, round_bound(problem.bound, best.value, options.unit)};
}

// Positive blocks on the diagonal and negative ones off it are CC, which has a stronger bound.
bool are_signs_of_cc(Node groups, std::span<const Node> signs) {
  for (Node block = 0; block < groups * groups; ++block) {
    if ((signs[block] > 0) != (block / groups == block % groups)) return false;
  }
  return true;
}

// CC with two groups is the frustration index, which has reductions and a stronger bound.
Clustering split_in_two(const SignedGraph& graph, std::span<const Node> start,
                        const SearchOptions& options, Cancellation& cancellation) {
  FrustrationOptions wanted;
  for (const Node group : start) wanted.start.push_back(group == 0 ? 1 : -1);
  const Frustration split = minimize_frustration(graph, options, wanted, cancellation);
  return {labels_of(split.camps), split.value, split.lower_bound};
}

}  // namespace

double partition_cost(const SignedGraph& graph, std::span<const Node> labels, bool relaxed) {
  require_one_per_node(graph, labels.size());
  if (!relaxed) {
    double twice = 0;
    for (Node u = 0; u < graph.nodes(); ++u) {
      for (Arc arc = graph.begin(u); arc < graph.end(u) && graph.neighbors[arc] < u; ++arc) {
        const double weight = graph.weights[arc];
        twice += std::abs(weight) + weight * (1 - 2 * (labels[u] == labels[graph.neighbors[arc]]));
      }
    }
    return twice / 2;
  }
  if (labels.empty()) return 0;
  const auto [least, most] = std::ranges::minmax(labels);
  if (least < 0 || most >= kMostRelaxedGroups)
    throw std::invalid_argument("SRCC takes at most 1,000 groups");
  const std::size_t groups = most + 1;
  std::vector<std::array<double, 2>> blocks(groups * groups);
  for (Node u = 0; u < graph.nodes(); ++u) {
    for (Arc arc = graph.begin(u); arc < graph.end(u) && graph.neighbors[arc] < u; ++arc) {
      const auto [g, h] = std::minmax(labels[u], labels[graph.neighbors[arc]]);
      blocks[g * groups + h][graph.weights[arc] < 0] += std::abs(graph.weights[arc]);
    }
  }
  double cost = 0;
  for (const auto& [positive, negative] : blocks) cost += std::min(positive, negative);
  return cost;
}

Clustering minimize_disagreement(const SignedGraph& graph, Node most_groups, bool relaxed,
                                 std::span<const Node> start, const SearchOptions& options,
                                 Cancellation& cancellation) {
  most_groups = std::min(most_groups, graph.nodes());
  if (relaxed && most_groups > kMostRelaxedGroups)
    throw std::invalid_argument("SRCC takes at most 1,000 groups");
  if (std::ranges::any_of(start, [&](Node group) { return group < 0 || group >= most_groups; }))
    throw std::invalid_argument("the start's groups must be numbered below the most allowed");
  Found given;
  if (!start.empty())
    given = {Labels(start.begin(), start.end()), partition_cost(graph, start, relaxed)};

  const Clustering found = !relaxed && most_groups == 2 && graph.nodes() > 2
                               ? split_in_two(graph, start, options, cancellation)
                               : search(graph, most_groups, relaxed, given, options, cancellation);
  if (found.value <= given.value) return found;
  return {given.labels, given.value, round_bound(found.lower_bound, given.value, options.unit)};
}

double blockmodel_cost(const SignedGraph& graph, std::span<const Node> labels, Node groups,
                       std::span<const Node> signs) {
  double twice = 0;  // as in `partition_cost`, so that no branch depends on a sign
  for (Node u = 0; u < graph.nodes(); ++u) {
    for (Arc arc = graph.begin(u); arc < graph.end(u) && graph.neighbors[arc] < u; ++arc) {
      const Node sign = signs[labels[u] * groups + labels[graph.neighbors[arc]]];
      twice += std::abs(graph.weights[arc]) - sign * graph.weights[arc];
    }
  }
  return twice / 2;
}

Clustering fit_blockmodel(const SignedGraph& graph, Node groups, std::span<const Node> signs,
                          const SearchOptions& options, Cancellation& cancellation) {
  if (groups < 1 || signs.size() != static_cast<std::size_t>(groups) * groups)
    throw std::invalid_argument("there must be a sign for each pair of groups");
  if (are_signs_of_cc(groups, signs))
    return minimize_disagreement(graph, groups, false, {}, options, cancellation);
  const double seconds = options.time_limit.value_or(std::numeric_limits<double>::infinity());
  const Deadline deadline(seconds);
  const Labels one_group(graph.nodes(), 0);
  const double undivided = blockmodel_cost(graph, one_group, groups, signs);
  // If all blocks have one sign, every partition costs the same.
  if (std::ranges::min(signs) == std::ranges::max(signs)) return {one_group, undivided, undivided};
  const double total = absolute_weight(graph);
  Problem problem{graph, groups, options, least_gain(2 * total, options.unit), total, 0, signs};
  if (!options.stop_at)
    problem.bound = pack_misfit_triangles(graph, groups, signs, deadline, cancellation);
  // A plain descent takes a few sweeps, and may already reach the bound or `stop_at`.
  Task task{Random(options.seed, 0), Meter(deadline, seconds, cancellation), {}};
  BlockSearch first(problem, task, one_group);
  first.descend();
  Found best = Rounds<PrescribedPolicy>(problem, first.found(), deadline, cancellation).run();
  return {std::move(best.labels), best.value, round_bound(problem.bound, best.value, options.unit)};
}

}  // namespace sygno
