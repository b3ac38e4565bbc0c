// Minimises the frustrated weight by Metropolis sweeps. A flip costs the node's camp times the pull
// of its neighbours towards camp +1, and is taken if that is below the temperature times an
// exponential draw.
//
// A dense graph keeps the pulls, and a flip adds one row of the matrix to them. On a sparse graph
// the time would go on mispredicted branches, so it anneals 16 replicas in SIMD lanes with no
// branch at all, or else keeps the pulls of one split and looks for its flips in SIMD lanes. All
// round the weights; the caller finishes with an exact descent.
#include "frustration/annealing.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "frustration/metropolis.hpp"
#include "graph/dense.hpp"
#include "runtime/memory.hpp"

namespace sygno {
namespace {

// Random signs freeze somewhat below half the root of a node's summed squared weights. On a sparse
// graph each node has the temperature of its own weights, or hubs would freeze long before the
// rest.
constexpr double kHot = 0.36, kCold = 0.036;
constexpr double kLeastDenseShare = 0.08;  // of pairs with an edge, for a matrix to be faster
constexpr double kNanosecondsBetweenChecks = 2e5;
constexpr int kMostQuenches = 20;

constexpr std::size_t kReplicasKept = 3;
constexpr int kSweepsWithoutReplicas = 4;  // these take no longer than one sweep of the replicas
constexpr double kRowTotal = 8000;         // a row's weights sum to at most this, once scaled

// Each run of nodes reads its draws from a random place in this table, so the loops make none.
constexpr Node kNodesPerPlace = 128;
constexpr std::uint32_t kPlaces = 4096;
const auto kDraws = [] {
  std::array<std::uint16_t, kPlaces + kNodesPerPlace * kReplicas> draws;
  Random random(0, 0);
  for (std::uint32_t i = 0; i < kPlaces; ++i) {
    draws[i] = static_cast<std::uint16_t>(-kDrawUnit * std::log((i + 0.5) / kPlaces));
    std::swap(draws[i], draws[random.below(i + 1)]);
  }
  std::copy_n(draws.begin(), draws.size() - kPlaces, draws.begin() + kPlaces);
  return draws;
}();

// AVX-512 has no loops of its own, since the replicas just fill a vector of AVX2.
MetropolisLoops loops_at([[maybe_unused]] Simd simd) {
#if defined(SYGNO_X86)
  if (simd == Simd::kAvx2 || simd == Simd::kAvx512) return metropolis_avx2();
#endif
  return metropolis_portable();
}

// Visits every node, and returns whether any flip gained.
template <class State>
bool sweep_nodes(const State& state, bool (*visit)(State, Visits), float temperature,
                 Random& random) {
  const auto nodes = static_cast<Node>(state.nodes);
  bool gained = false;
  for (Node first = 0; first < nodes; first += kNodesPerPlace) {
    gained |= visit(state, {first, std::min(first + kNodesPerPlace, nodes),
                            kDraws.data() + random.below(kPlaces), temperature});
  }
  return gained;
}

template <class Weight>
class DenseSplit {
 public:
  DenseSplit(Node nodes, const std::vector<Weight>& matrix, DenseLoops<Weight> loops,
             Random& random)
      : matrix_(matrix), loops_(loops), camps_(nodes), pulls_(nodes) {
    for (Pull& camp : camps_) camp = static_cast<Pull>(random.below(2) ? 1 : -1);
    loops_.sum_pulls(state());
  }

  bool sweep(float temperature, Random& random) {
    return sweep_nodes(state(), loops_.visit, temperature, random);
  }

  std::vector<Camps> splits() const { return {Camps(camps_.begin(), camps_.end())}; }

 private:
  using Pull = typename DenseSplitState<Weight>::Pull;

  DenseSplitState<Weight> state() {
    return {camps_.size(), matrix_.data(), camps_.data(), pulls_.data()};
  }

  const std::vector<Weight>& matrix_;
  DenseLoops<Weight> loops_;
  std::vector<Pull> camps_, pulls_;
};

class SparseSplit {
 public:
  SparseSplit(const SignedGraph& graph, const Annealer::Columns& columns, MetropolisLoops loops,
              Random& random)
      : graph_(graph),
        columns_(columns),
        loops_(loops),
        camps_(columns.scales.size(), 1),
        pulls_(graph.nodes()) {
    for (Node u = 0; u < graph.nodes(); ++u) {
      if (random.below(2)) camps_[u] = -1;
      for (Arc arc = graph.begin(u); arc < graph.end(u); ++arc)
        pulls_[graph.neighbors[arc]] += static_cast<std::int16_t>(columns.weights[arc] * camps_[u]);
    }
    pulls_.resize(camps_.size(), std::numeric_limits<std::int16_t>::max());
  }

  bool sweep(float temperature, Random& random) {
    const SparseSplitState state{graph_.nodes(),
                                 graph_.offsets.data(),
                                 graph_.neighbors.data(),
                                 columns_.weights.data(),
                                 columns_.scales.data(),
                                 camps_.data(),
                                 pulls_.data()};
    return sweep_nodes(state, loops_.visit_sparse, temperature, random);
  }

  std::vector<Camps> splits() const {
    return {Camps(camps_.begin(), camps_.begin() + graph_.nodes())};
  }

 private:
  const SignedGraph& graph_;
  const Annealer::Columns& columns_;
  MetropolisLoops loops_;
  std::vector<std::int16_t> camps_, pulls_;
};

class SparseReplicas {
 public:
  SparseReplicas(const SignedGraph& graph, const Annealer::Rows& rows, MetropolisLoops loops,
                 Random& random)
      : graph_(graph),
        rows_(rows),
        loops_(loops),
        camps_(large_vector<ReplicaCamps>(graph.nodes())) {
    for (ReplicaCamps& camps : camps_) {
      const std::uint64_t bits = random.bits();
      for (int lane = 0; lane < kReplicas; ++lane)
        camps.of[lane] = static_cast<std::int16_t>((bits >> lane & 1) * 2 - 1);
    }
  }

  bool sweep(float temperature, Random& random) {
    return sweep_nodes(state(), loops_.visit_replicas, temperature, random);
  }

  std::vector<Camps> splits() {
    std::array<double, kReplicas> satisfied{};
    loops_.sum_satisfied(state(), satisfied.data());
    std::vector<Camps> best;
    while (best.size() < kReplicasKept) {
      const auto lane = std::ranges::max_element(satisfied) - satisfied.begin();
      satisfied[lane] = -std::numeric_limits<double>::infinity();
      Camps& camps = best.emplace_back(graph_.nodes());
      std::ranges::transform(camps_, camps.begin(), [lane](const ReplicaCamps& node) {
        return static_cast<std::int8_t>(node.of[lane]);
      });
    }
    return best;
  }

 private:
  ReplicaState state() {
    return {graph_.nodes(),       graph_.offsets.data(), graph_.neighbors.data(),
            rows_.weights.data(), rows_.scales.data(),   rows_.units.data(),
            camps_.data()};
  }

  const SignedGraph& graph_;
  const Annealer::Rows& rows_;
  MetropolisLoops loops_;
  std::vector<ReplicaCamps> camps_;
};

template <class Weight>
std::vector<Weight> to_matrix(const SignedGraph& graph, double scale) {
  const std::size_t nodes = graph.nodes();
  std::vector<Weight> matrix(nodes * nodes);
  write_matrix(graph, matrix.data(),
               [=](double weight) { return static_cast<Weight>(weight * scale); });
  return matrix;
}

// How hard a random split pulls at the node, judged from a few of its edges.
double root_squares(const SignedGraph& graph, Node u) {
  const auto seen = graph.weights_at(u).first(std::min<Arc>(graph.degree(u), 32));
  const double squares = std::inner_product(seen.begin(), seen.end(), seen.begin(), 0.0);
  return seen.empty() ? 0 : std::sqrt(squares * graph.degree(u) / seen.size());
}

Annealer::Rows to_rows(const SignedGraph& graph) {
  Annealer::Rows rows;
  reserve_large(rows.weights, graph.arcs());
  for (const double degree : absolute_degrees(graph)) {
    const auto u = static_cast<Node>(rows.scales.size());
    // A power of two keeps small whole weights exact. Rounding the running sum keeps a hub's fair.
    const double scale = degree > 0 ? std::ldexp(1, std::ilogb(kRowTotal / degree)) : 1;
    double sum = 0;
    std::int32_t rounded = 0;
    for (const double weight : graph.weights_at(u)) {
      sum += std::abs(weight) * scale;
      const std::int32_t size = static_cast<std::int32_t>(sum + 0.5) - rounded;
      rounded += size;
      rows.weights.push_back(static_cast<std::int16_t>(weight < 0 ? -size : size));
    }
    rows.scales.push_back(static_cast<float>(scale * root_squares(graph, u)));
    rows.units.push_back(1 / scale);
  }
  return rows;
}

Annealer::Columns to_columns(const SignedGraph& graph, const Annealer::Rows& rows) {
  Annealer::Columns columns{large_vector<std::int16_t>(graph.arcs()), {}};
  std::vector<Arc> next = graph.offsets;
  for (Arc arc = 0; arc < graph.arcs(); ++arc)
    columns.weights[next[graph.neighbors[arc]]++] = rows.weights[arc];
  for (const double scale : rows.scales)
    columns.scales.push_back(static_cast<std::uint16_t>(kScaleUnit * std::min(scale, kRowTotal)));
  columns.scales.resize(graph.nodes() + kBatch);
  return columns;
}

}  // namespace

Annealer::Annealer(const SignedGraph& graph, Simd simd) : graph_(graph), simd_(simd) {
  if (graph.arcs() < kLeastDenseShare * graph.nodes() * graph.nodes()) {
    weights_ = to_rows(graph);
    return;
  }
  double typical_pull = 0;
  for (Node u = 0; u < graph.nodes(); ++u) typical_pull += root_squares(graph, u) / graph.nodes();
  const double most = std::min(127, 32767 / graph.nodes());
  auto is_small = [&](double weight) {
    return std::abs(weight) <= most && weight == static_cast<int>(weight);
  };
  if (std::ranges::all_of(graph.weights, is_small)) {
    weights_ = to_matrix<std::int8_t>(graph, 1);
    temperature_unit_ = typical_pull;
  } else {
    weights_ = to_matrix<float>(graph, 1 / typical_pull);
  }
}

void Annealer::drop_replicas() {
  if (const auto* rows = std::get_if<Rows>(&weights_)) weights_ = to_columns(graph_, *rows);
}

double Annealer::nanoseconds_per_sweep() const {
  const double nodes = graph_.nodes();
  const double updates[] = {0.5 * graph_.arcs(), 0.5 * graph_.arcs(), 0.012 * nodes * nodes,
                            0.007 * nodes * nodes};
  return 3 * nodes + updates[weights_.index()];
}

std::vector<Camps> Annealer::run(std::int64_t sweeps, Random& random, const Deadline& deadline,
                                 Cancellation& cancellation) const {
  const auto between_checks =
      1 + static_cast<std::int64_t>(kNanosecondsBetweenChecks / nanoseconds_per_sweep());
  auto cool = [&](auto state) {
    for (std::int64_t sweep = 0; sweep < sweeps; ++sweep) {
      if (sweep % between_checks == 0) {
        cancellation.check();
        if (deadline.passed()) break;
      }
      state.sweep(
          static_cast<float>(temperature_unit_ * (kHot + (kCold - kHot) * (sweep + 1) / sweeps)),
          random);
    }
    const std::int64_t quenches = std::min<std::int64_t>(kMostQuenches, 1 + sweeps / 4);
    for (int quench = 0; quench < quenches && state.sweep(0, random); ++quench)
      cancellation.check();
    cancellation.check();
    return state.splits();
  };
  const MetropolisLoops loops = loops_at(simd_);
  if (const auto* rows = std::get_if<Rows>(&weights_))
    return cool(SparseReplicas(graph_, *rows, loops, random));
  if (const auto* columns = std::get_if<Columns>(&weights_)) {
    sweeps *= kSweepsWithoutReplicas;
    return cool(SparseSplit(graph_, *columns, loops, random));
  }
  if (const auto* matrix = std::get_if<std::vector<float>>(&weights_))
    return cool(DenseSplit(graph_.nodes(), *matrix, loops.real, random));
  return cool(DenseSplit(graph_.nodes(), std::get<std::vector<std::int8_t>>(weights_), loops.whole,
                         random));
}

}  // namespace sygno
