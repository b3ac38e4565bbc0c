#pragma once

#include <cstdint>
#include <vector>

#include "frustration/cheap_paths.hpp"
#include "frustration/cycles.hpp"
#include "graph/contraction.hpp"
#include "graph/structure.hpp"
#include "runtime/cancellation.hpp"

namespace sygno {

// Whether a quarter of the pairs of nodes have an edge.
inline bool is_dense(const SignedGraph& graph) {
  return graph.arcs() >= 0.25 * graph.nodes() * graph.nodes();
}

// A fractional packing of cycles that each hold exactly one edge that a split frustrates. Its total
// is a lower bound on the frustration index whatever the split. With every node in one camp, each
// cycle has exactly one negative edge, and the total bounds correlation clustering too.
class CyclePacking {
 public:
  struct Tuning {
    float penalty;  // the rise in an edge's price for a load of its own weight
    float first_least_saving;
    int price_updates;  // in a round
    int arcs_per_node, nodes_per_search;
  };

  // Keeps a reference to `graph`.
  CyclePacking(const SignedGraph& graph, const Camps& camps, std::uint64_t seed,
               Cancellation& cancellation);
  CyclePacking(const CyclePacking&) = delete;

  // Goes on from another split, with the cycles that suit it. The bound never falls.
  void set_camps(const Camps& camps, Cancellation& cancellation);

  // Improves the packing for about `work` visits to an arc (some 5 ns each), or until the bound
  // passes `enough`, and returns the bound. Only a deadline makes the result depend on `threads`.
  double advance(double work, double enough, int threads, const Deadline& deadline,
                 Cancellation& cancellation);

  // The total of the best packing so far. It is summed in whole numbers, so it has no error but
  // that of one conversion to a double.
  double bound() const { return bound_; }
  double work_done() const { return work_; }
  // How many times every frustrated edge has looked for a cycle.
  int rounds() const { return rounds_; }

  // The best packing, with each cycle as its nodes.
  Cycles cycles() const;

  // A price from 0 to 1 for each `Edge`. They approach a solution of the linear relaxation: how far
  // each edge should be frustrated.
  std::vector<float> prices() const;

  // The nodes that are joined by satisfied edges cheaper than `price`. If the split is not optimal,
  // flipping some of these clusters is likely to improve it.
  Parts clusters(float price) const;

 private:
  struct Demand {
    Node hub, target;  // the hub is the end with more edges
    Edge edge;
  };
  using Group = std::span<const Demand>;  // some demands of one hub
  struct Flow {
    float amount;
    float step;  // the change in `amount` that moves the cycle's price by 1
  };

  void group_demands();
  CycleList<Flow> find_cycles(Group group, PathFinder& finder, Random random) const;
  void ascend(std::span<const Edge> cycle, Flow& flow);
  void add_cycles(std::span<const Group> groups, int threads, Cancellation& cancellation);
  void update_prices(Cancellation& cancellation);
  void make_feasible();

  const SignedGraph& graph_;
  const std::uint64_t seed_;
  const Tuning tuning_;
  std::uint64_t streams_used_ = 0;

  Camps camps_;
  SatisfiedRows rows_;
  std::vector<Demand> demands_;  // the frustrated edges
  std::vector<Group> groups_;
  std::size_t next_group_ = 0;
  std::vector<PathFinder> finders_;  // one for each thread

  double grain_ = 0;                      // the weight that 1 stands for
  std::vector<std::int64_t> capacities_;  // of each edge, in grains
  std::vector<Toll> tolls_;
  CycleList<Flow> flows_;  // as edges; these may overload an edge a little

  Cycles best_;  // as edges
  double bound_ = 0, work_ = 0;
  int rounds_ = 0;
};

}  // namespace sygno
