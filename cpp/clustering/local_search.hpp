// The moves of the search, for either objective: descent, annealing, and kicks that can be undone.
#pragma once

#include <deque>
#include <utility>

#include "clustering/partition.hpp"

namespace sygno {

template <bool kRelaxed, bool kDense>
class LocalSearch {
 public:
  // Gains below `rounding` are ignored, so that tied moves cannot cycle.
  LocalSearch(const SignedGraph& graph, Node most_groups, double rounding, Random& random,
              Meter& meter)
      : graph_(graph),
        partition_(graph, most_groups, meter),
        rounding_(rounding),
        random_(random),
        meter_(meter),
        slack_(kDense ? 0 : graph.nodes()),
        waiting_(slack_.size()) {}

  const Labels& labels() const { return partition_.labels(); }
  double cost() const { return partition_.cost(); }

  // Moves only the nodes that are elsewhere.
  void adopt(const Labels& labels) {
    const bool fresh = graph_.nodes() > 0 && partition_.labels()[0] < 0;
    for (Node u = 0; u < graph_.nodes(); ++u) {
      if (partition_.labels()[u] == labels[u]) continue;
      if constexpr (!kDense && !kRelaxed) {
        if (fresh) {
          partition_.place_unpriced(u, labels[u]);
          continue;
        }
      }
      partition_.visit(u);
      fresh ? partition_.move_to(labels[u]) : apply(u, labels[u]);
    }
    if (fresh) wake_all();
    trail_.clear();
  }

  // In random order, each node joins the group that it agrees with most, or starts one.
  void place_greedily() {
    for (const Node u : shuffled_nodes(graph_.nodes(), random_)) {
      partition_.visit(u);
      partition_.move_to(partition_.closest_group(random_).group);
    }
    wake_all();
  }

  // Moves single nodes while that helps and there is time.
  void descend() {
    settle([&](Node u) {
      if (u == pinned_) return false;
      const Move move = best_move(u, 0);
      if (move.cost < -rounding_) apply(u, move.group);
      return move.cost < -rounding_;
    });
  }

  // Cools from a temperature drawn from the costs of the moves now open, and ends in a descent.
  // It stops cooling once `is_enough()`.
  void reheat(double work, auto is_enough) {
    const double hot = draw_temperature();
    const auto progress = meter_.progress_over(work);
    for (double done = 0; done < 1 && !is_enough(); done = progress())
      sweep(hot * (1 - (1 - tuning::kColdPerHot) * done));
    wake_all();
    descend();
  }

  // Makes moves that cost nothing as well as those that gain, and ends in a descent. Whole weights
  // give wide plateaus, at whose rims a descent can go on.
  void drift() {
    for (int sweeps = 0; sweeps < tuning::kDriftSweeps; ++sweeps) sweep(0);
    descend();
  }

  // Perturbs and descends. Keeps the result unless it is worse, and returns whether it is better.
  bool kick(int strength) {
    const double before = cost();
    trail_.clear();
    if constexpr (kRelaxed) {
      random_.below(100) < tuning::kReseedPercent ? reseed() : scatter(strength);
    } else {
      scatter(strength);
    }
    descend();
    const double gain = before - cost();
    if (gain < -rounding_) undo();
    return gain > tuning::kRoundingsPerKick * rounding_;
  }

  // SRCC leaves many nodes free to go to several groups. Each goes to the one it agrees with most.
  void place_free_nodes() {
    for (bool moved = true; std::exchange(moved, false) && !meter_.expired();) {
      wake_all();
      settle([&](Node u) {
        partition_.visit(u);
        const auto costs = partition_.relaxed_costs();
        Node best = labels()[u];
        for (Node g = 0; g < partition_.most_groups(); ++g) {
          if (costs[g] <= rounding_ && partition_.net(g) > partition_.net(best) + rounding_)
            best = g;
        }
        if (best == labels()[u]) return false;
        apply(u, best);
        return moved = true;
      });
      trail_.clear();
    }
  }

  void wake_all() {
    if constexpr (!kDense) {
      for (Node u = 0; u < graph_.nodes(); ++u) wake(u);
    }
  }

 private:
  // Takes a step at each node that may have one, until none has. A step says whether it moved.
  void settle(auto step) {
    if constexpr (kDense) {
      const Node nodes = graph_.nodes();
      for (Node u = random_.below(nodes), idle = 0; idle < nodes && !meter_.expired();
           u = u + 1 < nodes ? u + 1 : 0) {
        idle = step(u) ? 0 : idle + 1;
      }
    } else {
      for (; !queue_.empty() && !meter_.expired(); queue_.pop_front()) {
        waiting_[queue_.front()] = false;
        step(queue_.front());
      }
    }
  }

  void sweep(double temperature) {
    for (Node u = 0; u < graph_.nodes() && !meter_.expired(); ++u) {
      const double allowed = kRelaxed ? 0 : temperature * random_.exponential();
      if (!kDense && !kRelaxed && slack_[u] > allowed) continue;
      const Move move = best_move(u, temperature);
      if (move.cost <= allowed) apply(u, move.group);
    }
    meter_.add(graph_.nodes());
    trail_.clear();
  }

  // Under SRCC, noise of the size of `temperature` is added to each group's cost, its own too.
  Move best_move(Node u, double temperature) {
    partition_.visit(u);
    if constexpr (kRelaxed) {
      const auto costs = partition_.relaxed_costs();
      const Node own = labels()[u];
      const double staying = temperature > 0 ? temperature * random_.exponential() : 0;
      Move best;
      for (Node g = 0; g < partition_.most_groups(); ++g) {
        if (g == own || costs[g] > tuning::kFarthestDraw * temperature + std::max(best.cost, 0.0))
          continue;
        const double cost =
            temperature > 0 ? costs[g] + staying - temperature * random_.exponential() : costs[g];
        if (cost < best.cost) best = {g, cost};
      }
      return best;
    } else {
      const Move best = partition_.closest_group(random_);
      if constexpr (!kDense) slack_[u] = best.group < 0 ? 0 : best.cost;
      return best;
    }
  }

  void wake(Node u) {
    if (std::exchange(waiting_[u], true)) return;
    queue_.push_back(u);
  }

  // The node must be the one last visited.
  void apply(Node u, Node group) {
    const Node from = labels()[u];
    if (from == group) return;
    trail_.emplace_back(u, from);
    partition_.move_to(group);
    if constexpr (!kDense) {
      // Under CC, a neighbour's move changes any cost of a node by at most twice their weight.
      slack_[u] = std::min(0.0, -slack_[u]);
      for (Arc arc = graph_.begin(u), end = graph_.end(u); arc < end; ++arc) {
        const Node v = graph_.neighbors[arc];
        if (kRelaxed || (slack_[v] -= 2 * std::abs(graph_.weights[arc])) < 0) wake(v);
      }
      meter_.add(graph_.degree(u));
    }
  }

  void force(Node u, Node group) {
    partition_.visit(u);
    apply(u, group);
    if constexpr (!kDense) wake(u);
  }

  // Each node goes straight back, however often it has moved.
  void undo() {
    std::vector<std::pair<Node, Node>> trail = std::move(trail_);
    std::ranges::stable_sort(trail, {}, &std::pair<Node, Node>::first);
    for (Node last = -1; const auto& [u, group] : trail) {
      if (std::exchange(last, u) == u || labels()[u] == group) continue;
      partition_.visit(u);
      apply(u, group);
    }
    for (; !queue_.empty(); queue_.pop_front()) waiting_[queue_.front()] = false;
  }

  // Sends a node and up to `strength` of those near it to another group, or each to any group.
  void scatter(int strength) {
    Node u = random_.below(graph_.nodes());
    const bool together = random_.below(4) > 0;
    auto neighbor_of = [&](Node v) {
      return graph_.degree(v) == 0
                 ? v
                 : graph_.neighbors[graph_.begin(v) + random_.below(graph_.degree(v))];
    };
    auto draw_group = [&] {
      return kDense || random_.below(2) ? partition_.any_group(random_) : labels()[neighbor_of(u)];
    };
    Node group =
        !kRelaxed && random_.below(3) == 0 ? partition_.newest_group(random_) : draw_group();
    const Node home = labels()[u], first = u;
    for (int tries = 0, moved = 0; moved < strength && tries < 8 * strength; ++tries) {
      if (!together || labels()[u] == home) {
        force(u, together ? group : draw_group());
        ++moved;
      }
      u = neighbor_of(random_.below(2) ? first : u);
    }
  }

  // SRCC has no slope until a block is negative. So a node with many enemies founds a group, and a
  // second group gathers those enemies.
  void reseed() {
    const Node groups = partition_.most_groups();
    Node largest = 0;
    for (Node g = 1; g < groups; ++g)
      largest = partition_.size(g) > partition_.size(largest) ? g : largest;
    auto other_group = [&] {
      return static_cast<Node>((largest + 1 + random_.below(groups - 1)) % groups);
    };
    const Node home = other_group(), rival = random_.below(8) ? other_group() : largest;
    const bool clear_home = random_.below(4) > 0, clear_rival = random_.below(3) == 0;
    for (Node u = 0; u < graph_.nodes(); ++u) {
      if ((clear_home && labels()[u] == home) || (clear_rival && labels()[u] == rival))
        force(u, largest);
    }
    if (enmity_.empty()) measure_enmity();
    pinned_ = random_.below(graph_.nodes());
    for (int rivals = (1 << random_.below(7)) - 1; rivals > 0; --rivals) {
      const Node u = random_.below(graph_.nodes());
      if (enmity_[u] > enmity_[pinned_]) pinned_ = u;
    }
    force(pinned_, home);
    partition_.force_negative(home, rival, true);
    descend();
    partition_.force_negative(home, rival, false);
    if constexpr (!kDense) {
      for (const auto& [u, group] : trail_) wake(u);
    }
    pinned_ = -1;
  }

  void measure_enmity() {
    for (Node u = 0; u < graph_.nodes(); ++u) {
      double sum = 0;
      for (const double weight : graph_.weights_at(u)) sum += std::abs(weight) - weight;
      enmity_.push_back(sum);
    }
  }

  double draw_temperature() {
    std::vector<double> costs;
    for (int sample = 0; sample < std::min(tuning::kTemperatureSamples, 2 * graph_.nodes());
         ++sample) {
      const Node u = random_.below(graph_.nodes());
      const double cost = best_move(u, 0).cost;
      if (cost > rounding_ && std::isfinite(cost)) costs.push_back(cost);
    }
    if (costs.empty()) return rounding_;
    std::ranges::sort(costs);
    const double quantile =
        0.5 * std::exp(-(kRelaxed ? tuning::kRelaxedQuantileSpread : tuning::kQuantileSpread) *
                       random_.exponential());
    return (tuning::kLeastHeat + tuning::kHeatStep * random_.below(tuning::kHeatSteps)) *
           costs[static_cast<std::size_t>(quantile * costs.size())];
  }

  const SignedGraph& graph_;
  Partition<kRelaxed, kDense> partition_;
  const double rounding_;
  Random& random_;
  Meter& meter_;

  std::vector<double> slack_;  // no move of the node costs less
  std::vector<char> waiting_;
  std::deque<Node> queue_;
  std::vector<std::pair<Node, Node>> trail_;  // each node moved, and where from
  std::vector<double> enmity_;
  Node pinned_ = -1;
};

}  // namespace sygno
