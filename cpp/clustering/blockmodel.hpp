// The search for a blockmodel whose blocks have prescribed signs.
//
// A partition costs the graph's negative weight, plus the net weight of each negative block. Groups
// are not interchangeable here, so this shares the rounds of CC and SRCC but not their moves.
#pragma once

#include <deque>
#include <ranges>

#include "clustering/episodes.hpp"

namespace sygno {

// One partition, and the moves that improve it.
class BlockSearch {
 public:
  BlockSearch(const Problem& problem, Task& task, Labels start)
      : problem_(problem),
        graph_(problem.graph),
        groups_(problem.most_groups),
        task_(task),
        labels_(std::move(start)),
        has_table_(keeps_table(problem)),
        nets_(has_table_ ? at(graph_.nodes(), 0) : groups_),
        costs_(groups_),
        waiting_(graph_.nodes()) {
    if (!has_table_) return;
    for (Node u = 0; u < graph_.nodes(); ++u) {
      double* const nets = nets_.data() + labels_[u];
      for (Arc arc = graph_.begin(u), end = graph_.end(u); arc < end; ++arc)
        nets[at(graph_.neighbors[arc], 0)] += graph_.weights[arc];
      task_.meter.add(tuning::kWorkPerBlockWrite * graph_.degree(u));
    }
  }

  // Where nodes have many edges, a table of their nets is cheaper to update than to sum afresh.
  static bool keeps_table(const Problem& problem) {
    return problem.graph.arcs() >=
           tuning::kLeastArcsPerTableEntry * problem.graph.nodes() * problem.most_groups;
  }

  // Moves each node to its cheapest group, with noise of the size of `temperature` on each cost.
  bool sweep(double temperature) {
    bool moved = false;
    for (Node u = 0; u < graph_.nodes() && !task_.meter.expired(); ++u) {
      price_groups(u);
      if (temperature > 0) {
        for (double& cost : costs_) cost -= temperature * task_.random.exponential();
      }
      const auto cheapest = std::ranges::min_element(costs_);
      if (*cheapest >= costs_[labels_[u]] - problem_.rounding) continue;
      place(u, static_cast<Node>(cheapest - costs_.begin()));
      moved = true;
    }
    return moved;
  }

  // Makes the best exchange of two whole groups' rows of the blockmodel, if any gains. Single moves
  // cannot mend good groups that have settled in the wrong rows.
  bool exchange_groups() {
    std::vector<double> nets(groups_ * groups_);  // An edge inside a group counts at both ends.
    for (Node u = 0; u < graph_.nodes(); ++u) {
      const std::span<const double> own = nets_of(u);
      for (Node h = 0; h < groups_; ++h) nets[at(labels_[u], h)] += own[h];
    }
    task_.meter.add(1.0 * groups_ * groups_ * groups_);
    Node first = 0, second = 0;
    double least = -problem_.rounding;
    for (Node g = 0; g < groups_; ++g) {
      for (Node h = 0; h < g; ++h) {
        double cost = (nets[at(g, g)] - nets[at(h, h)]) / 2 * (negative(h, h) - negative(g, g));
        for (Node other = 0; other < groups_; ++other) {
          if (other == g || other == h) continue;
          cost +=
              (nets[at(g, other)] - nets[at(h, other)]) * (negative(h, other) - negative(g, other));
        }
        if (cost >= least) continue;
        least = cost;
        first = g;
        second = h;
      }
    }
    for (Node& group : labels_) group = group == first ? second : group == second ? first : group;
    if (has_table_) {
      for (Node u = 0; u < graph_.nodes(); ++u)
        std::swap(nets_[at(u, first)], nets_[at(u, second)]);
    }
    return first != second;
  }

  void descend() {
    do {
      // With a table, pricing every node again is quicker than waking each mover's neighbours.
      while (has_table_ && sweep(0)) {
      }
      for (Node u = 0; u < graph_.nodes(); ++u) wake(u);
      settle();
      trail_.clear();
    } while (!task_.meter.expired() && exchange_groups());
  }

  Found found() const {
    return {labels_, blockmodel_cost(graph_, labels_, groups_, problem_.block_signs)};
  }

  // Exchanges two groups within a small connected piece of the graph, descends from there, and goes
  // back if that is worse. On a sparse graph, whole pieces settle on the wrong side together.
  void kick() {
    Random& random = task_.random;
    const Node seed = random.below(graph_.nodes()), g = labels_[seed];
    const Node h = (g + 1 + random.below(groups_ - 1)) % groups_;
    const std::size_t most = std::size_t{1} << random.below(tuning::kBlockPieceDoublings);
    wake(seed);
    for (std::size_t next = 0; next < queue_.size() && queue_.size() < most; ++next) {
      const Node u = queue_[next];
      for (Arc arc = graph_.begin(u); arc < graph_.end(u) && queue_.size() < most; ++arc) {
        const Node v = graph_.neighbors[arc], group = labels_[v];
        const bool fits = (graph_.weights[arc] < 0) == negative(labels_[u], group);
        if (fits && (group == g || group == h)) wake(v);
      }
    }
    double cost = 0;
    for (std::size_t next = 0, piece = queue_.size(); next < piece; ++next) {
      price_groups(queue_[next]);
      cost += move(queue_[next], g + h - labels_[queue_[next]]);
    }
    // The piece's neighbours go first, so that they can follow it before it falls back.
    std::ranges::reverse(queue_);
    if (cost + settle() > problem_.rounding) {
      for (const auto& [u, group] : trail_ | std::views::reverse) place(u, group);
    }
    trail_.clear();
  }

 private:
  void wake(Node u) {
    if (!std::exchange(waiting_[u], true)) queue_.push_back(u);
  }

  // Moves waiting nodes to their cheapest groups while there is time, and returns what that cost.
  double settle() {
    double cost = 0;
    while (!queue_.empty() && !task_.meter.expired()) {
      const Node u = queue_.front();
      queue_.pop_front();
      price_groups(u);
      const auto cheapest = std::ranges::min_element(costs_);
      if (*cheapest < costs_[labels_[u]] - problem_.rounding)
        cost += move(u, static_cast<Node>(cheapest - costs_.begin()));
      waiting_[u] = false;
    }
    return cost;
  }

  // Moves the node that was last priced, wakes its neighbours, and returns what that cost.
  double move(Node u, Node group) {
    const Node from = labels_[u];
    place(u, group);
    trail_.emplace_back(u, from);
    for (Arc arc = graph_.begin(u); arc < graph_.end(u); ++arc) wake(graph_.neighbors[arc]);
    task_.meter.add(graph_.degree(u));
    return costs_[group] - costs_[from];
  }

  std::size_t at(Node g, Node h) const { return static_cast<std::size_t>(g) * groups_ + h; }
  int negative(Node g, Node h) const { return problem_.block_signs[at(g, h)] < 0; }

  void place(Node u, Node group) {
    const Node from = std::exchange(labels_[u], group);
    if (!has_table_) return;
    for (Arc arc = graph_.begin(u), end = graph_.end(u); arc < end; ++arc) {
      const double weight = graph_.weights[arc];
      double* const nets = nets_.data() + at(graph_.neighbors[arc], 0);
      nets[from] -= weight;
      nets[group] += weight;
    }
    task_.meter.add(2 * tuning::kWorkPerBlockWrite * graph_.degree(u));
  }

  // The node's net weight to each group.
  std::span<const double> nets_of(Node u) {
    if (has_table_) return std::span(nets_).subspan(at(u, 0), groups_);
    std::ranges::fill(nets_, 0.0);
    for (Arc arc = graph_.begin(u), end = graph_.end(u); arc < end; ++arc)
      nets_[labels_[graph_.neighbors[arc]]] += graph_.weights[arc];
    task_.meter.add(graph_.degree(u));
    return nets_;
  }

  void price_groups(Node u) {
    const std::span<const double> nets = nets_of(u);
    std::ranges::fill(costs_, 0.0);
    for (Node h = 0; h < groups_; ++h) {
      if (nets[h] == 0) continue;
      for (Node g = 0; g < groups_; ++g) costs_[g] += nets[h] * negative(h, g);
    }
    task_.meter.add(tuning::kWorkPerVisit +
                    groups_ * (tuning::kWorkPerBlockPrice * groups_ + tuning::kWorkPerBlockDraw));
  }

  const Problem& problem_;
  const SignedGraph& graph_;
  const Node groups_;
  Task& task_;
  Labels labels_;
  const bool has_table_;
  std::vector<double> nets_;   // A row for every node, or only for the visited one.
  std::vector<double> costs_;  // The visited node's cost in each group.
  std::vector<char> waiting_;
  std::deque<Node> queue_;
  std::vector<std::pair<Node, Node>> trail_;  // Each node that the kick moved, and where from.
};

// An episode cools for a random time from a random temperature, and then kicks for as long.
class PrescribedPolicy {
 public:
  static constexpr bool kPacksCycles = false, kConfirms = true;
  static constexpr double kBudget = tuning::kBlockBudget, kLeastBudget = tuning::kLeastBudget;
  static constexpr std::size_t kTasks = 4;  // The start matters more than the cooling.

  explicit PrescribedPolicy(const Problem& problem) : problem_(problem) {
    for (Node u = 0; u < problem.graph.nodes(); ++u) {
      double norm = 0;
      for (const double weight : problem.graph.weights_at(u)) norm += weight * weight;
      if (norm > 0) row_norms_.push_back(std::sqrt(norm));
    }
  }

  double brief_work() const {
    const double sweeps =
        BlockSearch::keeps_table(problem_) ? tuning::kBriefTableSweeps : tuning::kBriefSweeps;
    return sweeps * tuning::sweep_work(problem_.graph);
  }

  Found run_episode(Task& task, double work) const {
    Labels start = task.best.labels;
    // The first tasks all start afresh, so that they can confirm one another.
    const bool from_best = task.number >= kTasks && task.draw_return();
    if (!from_best) {
      for (Node& group : start) group = task.random.below(problem_.most_groups);
    }
    BlockSearch search(problem_, task, std::move(start));
    const double hot = tuning::kBlockHot * row_norms_[task.random.below(row_norms_.size())];
    const double sweeps = (1 + task.random.below(tuning::kBlockSweepsPerNode)) *
                          static_cast<double>(problem_.graph.nodes());
    const double half = std::min(work, sweeps * tuning::sweep_work(problem_.graph)) / 2;
    const auto cooled = task.meter.progress_over(half);
    for (double done = 0; done < 1; done = cooled())
      search.sweep(hot * (1 - (1 - tuning::kColdPerHot) * done));
    search.descend();
    if (problem_.options.stop_at) {
      if (Found found = search.found(); problem_.is_enough(found.value)) return found;
    }
    for (const auto kicked = task.meter.progress_over(half); kicked() < 1;) search.kick();
    search.descend();
    Found found = search.found();
    found.confirmations = !from_best;
    return found;
  }

  void tidy(Found&, Task&) const {}

 private:
  const Problem& problem_;
  // The weight that a node has to a random group is about this large. A graph with no edge has
  // none, but costs 0 and so runs no episode.
  std::vector<double> row_norms_;
};

}  // namespace sygno
