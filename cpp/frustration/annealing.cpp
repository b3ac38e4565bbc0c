// Minimises the frustrated weight by flipping one node at a time.
#include "frustration/annealing.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace sygno {
namespace {

// Random signs freeze near half the root of a node's summed squared weights.
constexpr double kHotPerRootSquares = 0.5;
// At this temperature, a flip that frustrates one light edge is taken once in 150 tries.
constexpr double kColdPerLightWeight = 0.2;
constexpr std::size_t kWeightSamples = 256;  // enough to find the lower quartile
constexpr Arc kArcsBetweenChecks = 1 << 18;  // reading the clock then costs nothing

// The state: the camps, and the pull of each node's neighbours towards camp +1.
class Split {
 public:
  Split(const SignedGraph& graph, Camps& camps)
      : graph_(graph), camps_(camps), pull_(graph.nodes()) {
    for (Node u = 0; u < graph.nodes(); ++u) {
      double pull = 0;
      for (Arc arc = graph.begin(u); arc < graph.end(u); ++arc) {
        pull += graph.weights[arc] * camps[graph.neighbors[arc]];
      }
      pull_[u] = pull;
    }
  }

  double flip_cost(Node u) const { return camps_[u] * pull_[u]; }

  void flip(Node u) {
    camps_[u] = static_cast<std::int8_t>(-camps_[u]);
    const double change = 2 * camps_[u];
    for (Arc arc = graph_.begin(u); arc < graph_.end(u); ++arc) {
      pull_[graph_.neighbors[arc]] += change * graph_.weights[arc];
    }
  }

  // Whether flipping gains more than rounding could explain, by a fresh sum: cached pulls drift,
  // and a descent that trusted them could cycle between tied splits.
  bool surely_gains(Node u) const {
    double pull = 0, degree = 0;
    for (Arc arc = graph_.begin(u); arc < graph_.end(u); ++arc) {
      pull += graph_.weights[arc] * camps_[graph_.neighbors[arc]];
      degree += std::abs(graph_.weights[arc]);
    }
    return camps_[u] * pull < -0x1p-52 * graph_.degree(u) * degree;
  }

  void descend(Cancellation& cancellation) {
    std::vector<Node> pending(graph_.nodes());
    for (Node u = 0; u < graph_.nodes(); ++u) pending[u] = graph_.nodes() - 1 - u;
    std::vector<bool> is_pending(graph_.nodes(), true);
    for (std::size_t flips = 0; !pending.empty();) {
      const Node u = pending.back();
      pending.pop_back();
      is_pending[u] = false;
      if (flip_cost(u) >= 0 || !surely_gains(u)) continue;
      flip(u);
      if (++flips % 256 == 0) cancellation.check();
      for (Arc arc = graph_.begin(u); arc < graph_.end(u); ++arc) {
        const Node v = graph_.neighbors[arc];
        if (is_pending[v] || flip_cost(v) >= 0) continue;
        is_pending[v] = true;
        pending.push_back(v);
      }
    }
  }

 private:
  const SignedGraph& graph_;
  Camps& camps_;
  std::vector<double> pull_;
};

// Quantiles of the exponential distribution. Metropolis takes a flip whose cost is below the
// temperature times such a draw, so the loop needs no exp or log.
const auto kAllowances = [] {
  std::array<float, 4096> quantiles;
  for (std::size_t i = 0; i < quantiles.size(); ++i) {
    quantiles[i] = static_cast<float>(-std::log((i + 0.5) / quantiles.size()));
  }
  return quantiles;
}();

}  // namespace

Temperatures temperatures_for(const SignedGraph& graph) {
  double root_squares = 0;
  for (Node u = 0; u < graph.nodes(); ++u) {
    double squares = 0;
    for (Arc arc = graph.begin(u); arc < graph.end(u); ++arc) {
      squares += graph.weights[arc] * graph.weights[arc];
    }
    root_squares += std::sqrt(squares);
  }
  std::array<double, kWeightSamples> sample;
  for (std::size_t i = 0; i < kWeightSamples; ++i) {
    sample[i] = std::abs(graph.weights[i * graph.arcs() / kWeightSamples]);
  }
  const auto light = sample.begin() + kWeightSamples / 4;
  std::nth_element(sample.begin(), light, sample.end());
  const double hot = kHotPerRootSquares * root_squares / graph.nodes();
  return {hot, std::min(hot, kColdPerLightWeight * *light)};
}

void descend(const SignedGraph& graph, Camps& camps, Cancellation& cancellation) {
  Split(graph, camps).descend(cancellation);
}

Camps anneal(const SignedGraph& graph, Temperatures temperatures, std::int64_t sweeps,
             Random random, const Deadline& deadline, Cancellation& cancellation) {
  Camps camps(graph.nodes());
  for (auto& camp : camps) camp = random.below(2) ? 1 : -1;
  Split split(graph, camps);

  const double cooling = std::pow(temperatures.cold / temperatures.hot, 1.0 / sweeps);
  const std::int64_t sweeps_between_checks = 1 + kArcsBetweenChecks / graph.arcs();
  double temperature = temperatures.hot;
  for (std::int64_t sweep = 0; sweep < sweeps; ++sweep, temperature *= cooling) {
    if (sweep % sweeps_between_checks == 0) {
      cancellation.check();
      if (deadline.passed()) break;
    }
    const double out_of_reach = temperature * kAllowances.front();
    for (Node u = 0; u < graph.nodes(); ++u) {
      const double cost = split.flip_cost(u);
      if (cost >= out_of_reach) continue;
      if (cost < temperature * kAllowances[random.below(kAllowances.size())]) split.flip(u);
    }
  }
  split.descend(cancellation);
  return camps;
}

}  // namespace sygno
