// The annealer's inner loops, written once and compiled for each SIMD level. Each lane's arithmetic
// is its own, so the levels agree.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "runtime/compiler.hpp"
#include "runtime/lanes.hpp"

namespace sygno {

constexpr int kReplicas = 16;
constexpr int kDrawUnit = 4096;  // what an exponential draw of 1 is stored as
constexpr int kBatch = 64;       // nodes of one sparse split that are tested together
constexpr int kScaleUnit = 8;    // what a scale of 1 is stored as, for one sparse split

// Consecutive nodes to visit, with a draw for each replica of each.
struct Visits {
  std::int32_t first, last;
  const std::uint16_t* draws;
  float temperature;
};

// One split of a dense graph. A node's pull is the sum of its weights times its neighbours' camps.
template <class Weight>
struct DenseSplitState {
  using Pull = std::conditional_t<std::is_integral_v<Weight>, std::int16_t, float>;
  std::size_t nodes;
  const Weight* matrix;
  Pull *camps, *pulls;
};

// A node's camp in each replica.
struct alignas(32) ReplicaCamps {
  std::int16_t of[kReplicas];
};

// Several splits of a sparse graph, with the arrays of SignedGraph and Annealer::Rows.
struct ReplicaState {
  std::int32_t nodes;
  const std::int32_t *offsets, *neighbors;
  const std::int16_t* weights;
  const float* scales;
  const double* units;
  ReplicaCamps* camps;
};

// One split of a sparse graph, with the arrays of SignedGraph and Annealer::Columns. The arrays of
// nodes are padded to whole batches, with pulls that forbid a flip.
struct SparseSplitState {
  std::int32_t nodes;
  const std::int32_t *offsets, *neighbors;
  const std::int16_t* weights;
  const std::uint16_t* scales;
  std::int16_t *camps, *pulls;
};

template <class Weight>
struct DenseLoops {
  void (*sum_pulls)(DenseSplitState<Weight>);
  bool (*visit)(DenseSplitState<Weight>, Visits);
};

struct MetropolisLoops {
  DenseLoops<std::int8_t> whole;
  DenseLoops<float> real;
  bool (*visit_sparse)(SparseSplitState, Visits);
  bool (*visit_replicas)(ReplicaState, Visits);
  void (*sum_satisfied)(ReplicaState, double* satisfied);
};
MetropolisLoops metropolis_portable();
MetropolisLoops metropolis_avx2();

namespace {

template <int kChange, class Weight, class Pull>
void add_row(const Weight* SYGNO_RESTRICT row, Pull* SYGNO_RESTRICT pulls, std::size_t nodes) {
  for (std::size_t v = 0; v < nodes; ++v) pulls[v] = static_cast<Pull>(pulls[v] + kChange * row[v]);
}

// Adds a node's row to the pulls, towards its camp.
template <int kTimes, class Weight>
void pull_others(const DenseSplitState<Weight>& state, std::size_t u) {
  const Weight* const row = state.matrix + u * state.nodes;
  if (state.camps[u] > 0) {
    add_row<kTimes>(row, state.pulls, state.nodes);
  } else {
    add_row<-kTimes>(row, state.pulls, state.nodes);
  }
}

// The pulls must start at 0.
template <class Weight>
void sum_pulls(DenseSplitState<Weight> state) {
  for (std::size_t u = 0; u < state.nodes; ++u) pull_others<1>(state, u);
}

// Returns whether any flip gained.
template <class Weight>
bool visit_dense(DenseSplitState<Weight> state, Visits visits) {
  const float heat = visits.temperature / kDrawUnit;
  bool gained = false;
  for (std::int32_t u = visits.first; u < visits.last; ++u) {
    const auto cost = static_cast<float>(state.camps[u] * state.pulls[u]);
    if (cost > heat * *visits.draws++) continue;
    gained |= cost < 0;
    state.camps[u] *= -1;
    pull_others<2>(state, u);
  }
  return gained;
}

// Tests many nodes at once, and then flips those that pass. Returns whether any flip gained.
inline bool visit_sparse(SparseSplitState state, Visits visits) {
  // Each of the two high products divides by 65536.
  constexpr float kTemperatureUnit = 65536.0f * 65536 / kDrawUnit / kScaleUnit;
  const auto temperature =
      static_cast<std::int16_t>(static_cast<int>(kTemperatureUnit * visits.temperature));
  int gained = 0;
  for (std::int32_t first = visits.first; first < visits.last; first += kBatch) {
    std::int16_t allowed[kBatch];
    std::uint64_t refused = 0;
    for (int at = 0; at < kBatch; at += Shorts::kWidth, visits.draws += Shorts::kWidth) {
      const Shorts heat = high_product(Shorts::load(state.scales + first + at), temperature);
      const Shorts most = high_product(Shorts::load(visits.draws), heat);
      const Shorts costs =
          Shorts::load(state.camps + first + at) * Shorts::load(state.pulls + first + at);
      most.store(allowed + at);
      refused |= std::uint64_t{sign_bits(costs > most)} << at;
    }
    for (std::uint64_t passed = ~refused; passed; passed &= passed - 1) {
      const int at = std::countr_zero(passed);
      const std::int32_t u = first + at;
      // An earlier flip in the batch may have changed the cost.
      const int cost = state.camps[u] * state.pulls[u];
      if (cost > allowed[at]) continue;
      gained |= cost;
      const int change = 2 * (state.camps[u] *= -1);
      for (std::ptrdiff_t arc = state.offsets[u], end = state.offsets[u + 1]; arc < end; ++arc)
        state.pulls[state.neighbors[arc]] += static_cast<std::int16_t>(change * state.weights[arc]);
    }
  }
  return gained < 0;
}

constexpr int kReplicaParts = kReplicas / Shorts::kWidth;

inline void flip_costs(const ReplicaState& state, std::int32_t u, Shorts* costs) {
  Shorts pulls[kReplicaParts]{};
  for (std::ptrdiff_t arc = state.offsets[u], end = state.offsets[u + 1]; arc < end; ++arc) {
    const std::int16_t* const camps = state.camps[state.neighbors[arc]].of;
    const Shorts weight = state.weights[arc];
    for (int p = 0; p < kReplicaParts; ++p)
      pulls[p] = pulls[p] + Shorts::load(camps + p * Shorts::kWidth) * weight;
  }
  for (int p = 0; p < kReplicaParts; ++p)
    costs[p] = pulls[p] * Shorts::load(state.camps[u].of + p * Shorts::kWidth);
}

// Returns whether any flip gained.
inline bool visit_replicas(ReplicaState state, Visits visits) {
  constexpr float kMostHeat = 3600;  // times the largest draw, it still fits 16 bits
  constexpr std::int32_t kMostCachedNodes = 200'000, kArcsAhead = 48;
  Shorts gained{};
  for (std::int32_t u = visits.first; u < visits.last; ++u) {
    if (state.nodes > kMostCachedNodes) {
      // Starts loading the camps of as many neighbours as this node has, some way ahead.
      const std::int32_t limit = state.offsets[state.nodes] - kArcsAhead;
      const std::int32_t end = state.offsets[u + 1] < limit ? state.offsets[u + 1] : limit;
      for (std::ptrdiff_t arc = state.offsets[u]; arc < end; ++arc)
        SYGNO_PREFETCH(state.camps + state.neighbors[arc + kArcsAhead]);
    }
    // The high half of a product divides by 65536, and the draws need dividing by kDrawUnit.
    const float own = visits.temperature * state.scales[u];
    const auto heat =
        static_cast<std::uint16_t>(65536 / kDrawUnit * (kMostHeat < own ? kMostHeat : own));
    Shorts costs[kReplicaParts];
    flip_costs(state, u, costs);
    for (int p = 0; p < kReplicaParts; ++p, visits.draws += Shorts::kWidth) {
      std::int16_t* const camps = state.camps[u].of + p * Shorts::kWidth;
      const Shorts allowed =
          high_product(Shorts::load(visits.draws), static_cast<std::int16_t>(heat));
      // This negates the camp where `refused` is 0, and leaves it where that is -1.
      const Shorts refused = costs[p] > allowed;
      (refused - (Shorts::load(camps) ^ refused)).store(camps);
      gained = gained | costs[p];
    }
  }
  return sign_bits(gained) != 0;
}

// Sums each replica's flip costs, which grow with the weight that it satisfies.
inline void sum_satisfied(ReplicaState state, double* SYGNO_RESTRICT satisfied) {
  for (std::int32_t u = 0; u < state.nodes; ++u) {
    Shorts costs[kReplicaParts];
    flip_costs(state, u, costs);
    std::int16_t lanes[kReplicas];
    for (int p = 0; p < kReplicaParts; ++p) costs[p].store(lanes + p * Shorts::kWidth);
    const double unit = state.units[u];
    for (int lane = 0; lane < kReplicas; ++lane) satisfied[lane] += lanes[lane] * unit;
  }
}

inline MetropolisLoops metropolis_loops() {
  return {{sum_pulls<std::int8_t>, visit_dense<std::int8_t>},
          {sum_pulls<float>, visit_dense<float>},
          visit_sparse,
          visit_replicas,
          sum_satisfied};
}

}  // namespace
}  // namespace sygno
