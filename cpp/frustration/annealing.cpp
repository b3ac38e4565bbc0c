// Minimises the frustrated weight by Metropolis sweeps. A flip costs the node's camp times the pull
// of its neighbours towards camp +1, and is taken if that is below the temperature times an
// exponential draw.
//
// A dense graph keeps the pulls, and a flip adds one row of the matrix to them. On a sparse graph
// the time would go on mispredicted branches, so it anneals 16 replicas in SIMD lanes with no
// branch at all. Both round the weights; the caller finishes with an exact descent.
#include "frustration/annealing.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>
#include <type_traits>

#include "graph/dense.hpp"

namespace sygno {
namespace {

// Random signs freeze somewhat below half the root of a node's summed squared weights. On a sparse
// graph each node has the temperature of its own weights, or hubs would freeze long before the
// rest.
constexpr double kHot = 0.36, kCold = 0.036;
constexpr double kLeastDenseShare = 0.08;  // of pairs with an edge, for a matrix to be faster
constexpr double kNanosecondsBetweenChecks = 2e5;
constexpr int kMostQuenches = 20;

constexpr int kReplicas = 16;
constexpr Node kMostCachedNodes = 200'000;
constexpr std::size_t kReplicasKept = 3;
constexpr double kRowTotal = 8000;       // a row's weights sum to at most this, once scaled
constexpr float kMostScaledHeat = 3600;  // times the largest draw, it still fits 16 bits
constexpr double kDrawUnit = 4096;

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

// Calls visit(node, draws) for every node, with `draws_per_node` fresh draws each.
template <class Visit>
void for_each_node(Node nodes, int draws_per_node, Random& random, Visit visit) {
  for (Node first = 0; first < nodes; first += kNodesPerPlace) {
    const std::uint16_t* draws = kDraws.data() + random.below(kPlaces);
    for (Node u = first, last = std::min(first + kNodesPerPlace, nodes); u < last;
         ++u, draws += draws_per_node)
      visit(u, draws);
  }
}

template <class Weight>
class DenseSplit {
 public:
  DenseSplit(Node nodes, const std::vector<Weight>& matrix, Random& random)
      : matrix_(matrix), camps_(nodes), pulls_(nodes) {
    for (Node u = 0; u < nodes; ++u) {
      camps_[u] = random.below(2) ? 1 : -1;
      camps_[u] > 0 ? add_row<1>(u) : add_row<-1>(u);
    }
  }

  // Returns whether any flip gained.
  bool sweep(float temperature, Random& random) {
    bool gained = false;
    const auto heat = static_cast<float>(temperature / kDrawUnit);
    for_each_node(static_cast<Node>(camps_.size()), 1, random,
                  [&](Node u, const std::uint16_t* draw) {
                    const float cost = camps_[u] * pulls_[u];
                    if (cost > heat * *draw) return;
                    gained |= cost < 0;
                    camps_[u] = static_cast<Pull>(-camps_[u]);
                    camps_[u] > 0 ? add_row<2>(u) : add_row<-2>(u);
                  });
    return gained;
  }

  std::vector<Camps> splits() const { return {Camps(camps_.begin(), camps_.end())}; }

 private:
  using Pull = std::conditional_t<std::is_integral_v<Weight>, std::int16_t, float>;

  template <int change>
  void add_row(Node u) {
    const std::size_t nodes = pulls_.size();
    const Weight* __restrict row = matrix_.data() + u * nodes;
    Pull* __restrict pulls = pulls_.data();
    for (std::size_t v = 0; v < nodes; ++v)
      pulls[v] = static_cast<Pull>(pulls[v] + change * row[v]);
  }

  const std::vector<Weight>& matrix_;
  std::vector<Pull> camps_, pulls_;
};

using Narrow = std::int16_t __attribute__((vector_size(16)));  // every 64-bit processor has these
using Wide = std::int16_t __attribute__((vector_size(32)));

template <class Vector>
class SparseReplicas {
 public:
  SparseReplicas(const SignedGraph& graph, const Annealer::Rows& rows, Random& random)
      : graph_(graph), rows_(rows), camps_(large_vector<Lanes>(graph.nodes())) {
    for (Lanes& camps : camps_) {
      const std::uint64_t bits = random.bits();
      for (int lane = 0; lane < kReplicas; ++lane) {
        camps.part[lane / kWidth][lane % kWidth] =
            static_cast<std::int16_t>((bits >> lane & 1) * 2 - 1);
      }
    }
  }

  bool sweep(float temperature, Random& random) {
    Vector gained = {};
    for_each_node(graph_.nodes(), kReplicas, random, [&](Node u, const std::uint16_t* draws) {
      const auto heat =
          static_cast<std::uint16_t>(16 * std::min(temperature * rows_.scales[u], kMostScaledHeat));
      if (graph_.nodes() > kMostCachedNodes) prefetch_after(u);
      Lanes costs, allowed;
      flip_costs(u, costs);
      scale_draws(draws, heat, allowed);
      for (int p = 0; p < kParts; ++p) {
        gained |= costs.part[p];
        camps_[u].part[p] *= (costs.part[p] <= allowed.part[p]) | 1;  // -1 where the flip is taken
      }
    });
    for (int lane = 0; lane < kWidth; ++lane) {
      if (gained[lane] < 0) return true;
    }
    return false;
  }

  std::vector<Camps> splits() const {
    std::array<double, kReplicas> satisfied{};
    for (Node u = 0; u < graph_.nodes(); ++u) {
      Lanes costs;
      flip_costs(u, costs);
      for (int lane = 0; lane < kReplicas; ++lane)
        satisfied[lane] += costs.at(lane) * rows_.units[u];
    }
    std::vector<Camps> best;
    while (best.size() < kReplicasKept) {
      const auto lane = static_cast<int>(std::ranges::max_element(satisfied) - satisfied.begin());
      satisfied[lane] = -std::numeric_limits<double>::infinity();
      Camps& camps = best.emplace_back(graph_.nodes());
      for (Node u = 0; u < graph_.nodes(); ++u)
        camps[u] = static_cast<std::int8_t>(camps_[u].at(lane));
    }
    return best;
  }

 private:
  static constexpr int kWidth = sizeof(Vector) / 2, kParts = kReplicas / kWidth;
  struct alignas(32) Lanes {
    Vector part[kParts];
    std::int16_t at(int lane) const { return part[lane / kWidth][lane % kWidth]; }
  };

  // Starts loading the camps of as many neighbours as this node has, some way ahead.
  void prefetch_after(Node u) const {
    constexpr Arc kAhead = 48;
    const Node* ahead = graph_.neighbors.data() + kAhead;
    for (Arc arc = graph_.begin(u), end = std::min(graph_.end(u), graph_.arcs() - kAhead);
         arc < end; ++arc)
      __builtin_prefetch(&camps_[ahead[arc]]);
  }

  void flip_costs(Node u, Lanes& costs) const {
    const Node* const neighbors = graph_.neighbors.data();
    const std::int16_t* const weights = rows_.weights.data();
    const Lanes* const camps = camps_.data();
    Vector pulls[kParts] = {};
    for (Arc arc = graph_.begin(u), end = graph_.end(u); arc < end; ++arc) {
      for (int p = 0; p < kParts; ++p) pulls[p] += camps[neighbors[arc]].part[p] * weights[arc];
    }
    for (int p = 0; p < kParts; ++p) costs.part[p] = pulls[p] * camps[u].part[p];
  }

  static void scale_draws(const std::uint16_t* draws, std::uint16_t heat, Lanes& allowed) {
    std::uint16_t products[kReplicas];
#pragma GCC unroll 1
    for (int lane = 0; lane < kReplicas; ++lane) {
      products[lane] = static_cast<std::uint16_t>(std::uint32_t{draws[lane]} * heat >> 16);
    }
    std::memcpy(&allowed, products, sizeof products);
  }

  const SignedGraph& graph_;
  const Annealer::Rows& rows_;
  std::vector<Lanes> camps_;
};

#if defined(SYGNO_X86)
// Compiles everything that `work` calls with AVX2. The sums are whole, so the result is the same.
__attribute__((target("avx2"), flatten)) auto with_avx2(auto work) {
  return work(std::type_identity<Wide>());
}
#endif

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

}  // namespace

Annealer::Annealer(const SignedGraph& graph, Simd simd)
    : graph_(graph), wide_(simd == Simd::kAvx2 || simd == Simd::kAvx512) {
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

double Annealer::nanoseconds_per_sweep() const {
  const double nodes = graph_.nodes();
  const double updates[] = {0.5 * graph_.arcs(), 0.012 * nodes * nodes, 0.007 * nodes * nodes};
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
    return state.splits();
  };
  auto anneal = [&]<class Vector>(std::type_identity<Vector>) {
    if (const auto* rows = std::get_if<0>(&weights_))
      return cool(SparseReplicas<Vector>(graph_, *rows, random));
    if (const auto* matrix = std::get_if<1>(&weights_))
      return cool(DenseSplit(graph_.nodes(), *matrix, random));
    return cool(DenseSplit(graph_.nodes(), std::get<2>(weights_), random));
  };
#if defined(SYGNO_X86)
  if (wide_) return with_avx2(anneal);
#endif
  return anneal(std::type_identity<Narrow>());
}

}  // namespace sygno
