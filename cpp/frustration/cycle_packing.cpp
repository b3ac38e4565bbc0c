// Every split frustrates an edge of every negative cycle. So if negative cycles are given amounts
// that sum to no more than |weight| on any edge, the total amount is a lower bound.
//
// This maximises that total by the method of multipliers. Each edge has a price, which rises with
// its load. The one move raises a cycle's amount if its edges' prices sum to less than 1, and
// lowers it otherwise. In a round, each frustrated edge looks for a cheap path between its ends,
// which makes a new cycle. The amounts overload some edges a little, so the bound comes from a copy
// that is shrunk to fit and then refilled.
#include "frustration/cycle_packing.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>

#include "runtime/memory.hpp"
#include "runtime/parallel.hpp"

namespace sygno {
namespace {

// These were tuned on social networks and on matrices of correlations. The work of a proof changes
// little around them. A dense graph has short cycles everywhere, so a glance finds a cheap one.
constexpr CyclePacking::Tuning kSparse{.penalty = 0.7f,
                                       .first_least_saving = 0.2f,
                                       .price_updates = 5,
                                       .arcs_per_node = 64,
                                       .nodes_per_search = 16};
constexpr CyclePacking::Tuning kDense{.penalty = 1.2f,
                                      .first_least_saving = 0.5f,
                                      .price_updates = 3,
                                      .arcs_per_node = 16,
                                      .nodes_per_search = 8};
constexpr float kOverRelaxation = 1.7f;  // a move goes this far past its own optimum; under 2
constexpr int kPassesPerUpdate = 2;
// Most searches are shallow. After the first rounds, every fourth round looks much further.
constexpr int kDeepPeriod = 4, kDeepFactor = 4;
// The first rounds want only short cycles that save much. Both thresholds then fall towards 0.
constexpr float kFirstHopPrice = 0.05f;
constexpr float kLeastHopPrice = 1e-6f;  // above a float's rounding, so no path repeats a node
// A batch of groups sees one set of prices, so it is a small part of a round.
constexpr std::size_t kDemandsPerGroup = 32, kMostGroupsPerBatch = 512, kLeastBatches = 16;
constexpr std::size_t kSpareMembers = 8'000'000;  // cycles hold this many edges more than the graph
constexpr int kGrainBits = 61;  // the frustrated weight, in grains, stays below 2^62

// Calls visit(u, v, weight, edge) for each edge, in order.
void for_each_edge(const SignedGraph& graph, auto visit) {
  Edge edge = 0;
  for (Node u = 0; u < graph.nodes(); ++u) {
    for (Arc arc = graph.begin(u); arc < graph.end(u); ++arc) {
      if (graph.neighbors[arc] > u) visit(u, graph.neighbors[arc], graph.weights[arc], edge++);
    }
  }
}

}  // namespace

CyclePacking::CyclePacking(const SignedGraph& graph, const Camps& camps, std::uint64_t seed,
                           Cancellation& cancellation)
    : graph_(graph),
      seed_(seed),
      tuning_(is_dense(graph) ? kDense : kSparse),
      capacities_(large_vector<std::int64_t>(graph.arcs() / 2)),
      tolls_(large_vector<Toll>(graph.arcs() / 2)) {
  std::ranges::fill(tolls_, Toll{-tuning_.penalty, 0});
  set_camps(camps, cancellation);
}

void CyclePacking::set_camps(const Camps& camps, Cancellation& cancellation) {
  require_one_per_node(graph_, camps.size());
  if (camps == camps_) return;
  cancellation.check();
  camps_ = camps;
  demands_.clear();
  rows_.offsets.assign(graph_.nodes() + 2, 0);
  std::vector<bool> frustrated(tolls_.size());
  double value = 0;
  for_each_edge(graph_, [&](Node u, Node v, double weight, Edge edge) {
    if (weight * (camps[u] * camps[v]) < 0) {
      demands_.push_back(graph_.degree(u) >= graph_.degree(v) ? Demand{u, v, edge}
                                                              : Demand{v, u, edge});
      frustrated[edge] = true;
      value += std::abs(weight);
    } else {
      ++rows_.offsets[u + 2];
      ++rows_.offsets[v + 2];
    }
  });
  cancellation.check();
  for (Node u = 0; u < graph_.nodes(); ++u) rows_.offsets[u + 2] += rows_.offsets[u + 1];
  rows_.links = std::vector<SatisfiedRows::Link>();  // frees the old rows first
  rows_.links = large_vector<SatisfiedRows::Link>(rows_.offsets.back());

  const double grain = value > 0 ? std::ldexp(1, std::ilogb(value) - kGrainBits) : 1;
  for_each_edge(graph_, [&](Node u, Node v, double weight, Edge edge) {
    // No packing loads an edge with more than the split's value.
    capacities_[edge] = static_cast<std::int64_t>(std::min(std::abs(weight), value) / grain);
    tolls_[edge].rate = tuning_.penalty / static_cast<float>(capacities_[edge] + 1);
    if (frustrated[edge]) return;
    rows_.links[rows_.offsets[u + 1]++] = {v, edge};
    rows_.links[rows_.offsets[v + 1]++] = {u, edge};
  });

  cancellation.check();
  flows_.keep_if([&](std::size_t cycle) {
    Flow& flow = flows_.amounts[cycle];
    int frustrated_edges = 0;
    float rates = 0;
    for (const Edge edge : flows_[cycle]) {
      frustrated_edges += frustrated[edge];
      rates += tolls_[edge].rate;
    }
    flow = {static_cast<float>(std::min(flow.amount * grain_, value) / grain), 1 / rates};
    if (frustrated_edges == 1) return true;
    for (const Edge edge : flows_[cycle]) tolls_[edge].level -= flow.amount * tolls_[edge].rate;
    return false;
  });
  grain_ = grain;
  group_demands();
}

void CyclePacking::group_demands() {
  std::ranges::stable_sort(demands_, {}, &Demand::hub);
  groups_.clear();
  next_group_ = 0;
  for (std::size_t first = 0, end = 0; first < demands_.size(); first = end) {
    while (end < std::min(first + kDemandsPerGroup, demands_.size()) &&
           demands_[end].hub == demands_[first].hub)
      ++end;
    groups_.push_back(Group(demands_).subspan(first, end - first));
  }
}

inline void CyclePacking::ascend(std::span<const Edge> cycle, Flow& flow) {
  float saving = 1;
  for (const Edge edge : cycle) saving -= tolls_[edge].price();
  const float change = std::max(-flow.amount, kOverRelaxation * saving * flow.step);
  flow.amount += change;
  for (const Edge edge : cycle) tolls_[edge].level += change * tolls_[edge].rate;
}

CycleList<CyclePacking::Flow> CyclePacking::find_cycles(Group group, PathFinder& finder,
                                                        Random random) const {
  const bool is_deep = rounds_ > kDeepPeriod && (rounds_ + 1) % kDeepPeriod == 0;
  const int arcs_per_node = is_deep ? kDeepFactor * tuning_.arcs_per_node : tuning_.arcs_per_node;
  const PathFinder::Effort effort{arcs_per_node, tuning_.nodes_per_search * arcs_per_node,
                                  std::max(kLeastHopPrice, kFirstHopPrice / (1 + 0.5f * rounds_))};
  const float least_saving = tuning_.first_least_saving / (1 + 0.1f * rounds_ * rounds_);
  auto limit = [&](const Demand& demand) { return 1 - tolls_[demand.edge].price() - least_saving; };

  CycleList<Flow> found;
  const auto searches =
      std::ranges::count_if(group, [&](auto demand) { return limit(demand) > 0; });
  if (searches == 0) return found;
  finder.set_hub(group[0].hub, static_cast<int>(searches), effort, random);
  std::vector<Edge> cycle;
  for (const Demand& demand : group) {
    if (limit(demand) <= 0) continue;
    const auto path = finder.find(demand.target, limit(demand), effort, random);
    if (path.empty()) continue;
    cycle.assign(path.begin(), path.end());
    if (demand.hub > demand.target) std::ranges::reverse(cycle);
    cycle.push_back(demand.edge);
    float rates = 0;
    for (const Edge edge : cycle) rates += tolls_[edge].rate;
    found.add(cycle, {0, 1 / rates});
  }
  return found;
}

// The searches all see the same prices, so it does not matter which thread runs which.
void CyclePacking::add_cycles(std::span<const Group> groups, int threads,
                              Cancellation& cancellation) {
  if (flows_.members.size() > tolls_.size() + kSpareMembers) return;
  std::vector<CycleList<Flow>> found(groups.size());
  threads = threads_for(2e3 * groups.size(), threads);
  while (std::ssize(finders_) < threads) finders_.emplace_back(rows_, tolls_, graph_.nodes());
  std::atomic<std::size_t> next = 0;
  parallel_for(threads, threads, cancellation, [&](std::size_t thread) {
    for (std::size_t index; (index = next++) < groups.size();)
      found[index] =
          find_cycles(groups[index], finders_[thread], Random(seed_, streams_used_ + index));
  });
  streams_used_ += found.size();
  for (const Group group : groups) work_ += group.size();
  for (PathFinder& finder : finders_) work_ += finder.take_work();

  for (CycleList<Flow>& cycles : found) {
    for (std::size_t cycle = 0; cycle < cycles.size(); ++cycle) {
      ascend(cycles[cycle], cycles.amounts[cycle]);
      if (cycles.amounts[cycle].amount > 0) flows_.add(cycles[cycle], cycles.amounts[cycle]);
    }
  }
}

void CyclePacking::update_prices(Cancellation& cancellation) {
  for (int pass = 0; pass < kPassesPerUpdate; ++pass) {
    cancellation.check();
    for (std::size_t cycle = 0; cycle < flows_.size(); ++cycle)
      ascend(flows_[cycle], flows_.amounts[cycle]);
  }
  for (Toll& toll : tolls_) toll.level = toll.price() - tuning_.penalty;
  for (std::size_t cycle = 0; cycle < flows_.size(); ++cycle) {
    for (const Edge edge : flows_[cycle])
      tolls_[edge].level += flows_.amounts[cycle].amount * tolls_[edge].rate;
  }
  work_ += kPassesPerUpdate * flows_.members.size() + tolls_.size() / 4;
}

void CyclePacking::make_feasible() {
  std::vector<float> fullness = large_vector<float>(tolls_.size());
  for (std::size_t cycle = 0; cycle < flows_.size(); ++cycle) {
    for (const Edge edge : flows_[cycle])
      fullness[edge] += flows_.amounts[cycle].amount * tolls_[edge].rate / tuning_.penalty;
  }
  std::vector<std::int64_t> spare = large_copy(capacities_), amounts(flows_.size());
  std::int64_t total = 0;
  auto fill = [&](std::size_t cycle, std::int64_t amount) {
    for (const Edge edge : flows_[cycle]) amount = std::min(amount, spare[edge]);
    if (amount == 0) return;
    for (const Edge edge : flows_[cycle]) spare[edge] -= amount;
    amounts[cycle] += amount;
    total += amount;
  };
  for (std::size_t cycle = 0; cycle < flows_.size(); ++cycle) {
    float fullest = 1;
    for (const Edge edge : flows_[cycle]) fullest = std::max(fullest, fullness[edge]);
    fill(cycle, static_cast<std::int64_t>(flows_.amounts[cycle].amount / fullest));
  }
  for (std::size_t cycle = 0; cycle < flows_.size(); ++cycle)
    fill(cycle, std::numeric_limits<std::int64_t>::max());
  work_ += 2 * flows_.members.size() + tolls_.size() / 2;

  if (total * grain_ <= bound_) return;
  bound_ = total * grain_;
  best_.offsets = flows_.offsets;
  best_.members = flows_.members;
  best_.amounts.resize(amounts.size());
  for (std::size_t cycle = 0; cycle < amounts.size(); ++cycle)
    best_.amounts[cycle] = amounts[cycle] * grain_;
}

double CyclePacking::advance(double work, double enough, int threads, const Deadline& deadline,
                             Cancellation& cancellation) {
  const double last_work = work_ + work;
  const std::size_t batch = std::min(1 + groups_.size() / kLeastBatches, kMostGroupsPerBatch);
  while (!groups_.empty() && bound_ <= enough && work_ < last_work && !deadline.passed()) {
    if (next_group_ == 0) {
      Random random(seed_, streams_used_++);
      for (std::size_t i = 1; i < groups_.size(); ++i)
        std::swap(groups_[i], groups_[random.below(static_cast<std::uint32_t>(i + 1))]);
    }
    while (next_group_ < groups_.size() && work_ < last_work && !deadline.passed()) {
      const std::size_t count = std::min(batch, groups_.size() - next_group_);
      add_cycles(std::span(groups_).subspan(next_group_, count), threads, cancellation);
      next_group_ += count;
    }
    if (next_group_ == groups_.size()) {
      next_group_ = 0;
      ++rounds_;
      flows_.sort_by_length();
      for (int update = 0; update < tuning_.price_updates && !deadline.passed(); ++update)
        update_prices(cancellation);
    }
    cancellation.check();
    make_feasible();
    flows_.keep_if([&](std::size_t cycle) { return flows_.amounts[cycle].amount > 0; });
  }
  return bound_;
}

Cycles CyclePacking::cycles() const {
  std::vector<std::pair<Node, Node>> ends(tolls_.size());
  for_each_edge(graph_, [&](Node u, Node v, double, Edge edge) { ends[edge] = {u, v}; });
  Cycles cycles = best_;
  cycles.keep_if([&](std::size_t cycle) { return cycles.amounts[cycle] > 0; });
  for (std::size_t cycle = 0; cycle < cycles.size(); ++cycle) {
    // The last edge closed the path, which starts from its lower node.
    Node node = ends[cycles[cycle].back()].first;
    for (std::int32_t at = cycles.offsets[cycle]; at < cycles.offsets[cycle + 1]; ++at) {
      const auto [u, v] = ends[cycles.members[at]];
      cycles.members[at] = std::exchange(node, node == u ? v : u);
    }
  }
  return cycles;
}

Parts CyclePacking::clusters(float price) const {
  Parts parts{std::vector<Node>(graph_.nodes(), -1)};
  std::vector<Node> stack;
  for (Node root = 0; root < graph_.nodes(); ++root) {
    if (parts.of[root] >= 0) continue;
    parts.of[root] = parts.count;
    for (stack.push_back(root); !stack.empty();) {
      const Node u = stack.back();
      stack.pop_back();
      for (Arc arc = rows_.offsets[u]; arc < rows_.offsets[u + 1]; ++arc) {
        const auto [v, edge] = rows_.links[arc];
        if (parts.of[v] >= 0 || tolls_[edge].level >= price) continue;
        parts.of[v] = parts.count;
        stack.push_back(v);
      }
    }
    ++parts.count;
  }
  return parts;
}

std::vector<float> CyclePacking::prices() const {
  std::vector<float> prices(tolls_.size());
  std::ranges::transform(tolls_, prices.begin(),
                         [](Toll toll) { return std::min(toll.price(), 1.0f); });
  return prices;
}

}  // namespace sygno
