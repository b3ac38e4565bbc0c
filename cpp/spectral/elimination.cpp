// Approximate Gaussian elimination (Kyng and Sachdeva, 2016), with signs. The state is the graph
// that remains, and by how much each diagonal entry exceeds its node's weights. Keeping that excess
// apart means that no pivot is a difference, so light edges survive beside heavy ones. Eliminating
// a node would join all its neighbours; a random tree among them has the same expected matrix.
#include "spectral/elimination.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "runtime/random.hpp"

namespace sygno {
namespace {

constexpr std::size_t kMostExactNeighbors = 4;
// This share of the diagonal is within the solvers' tolerance, and keeps the last pivot above 0.
constexpr double kShift = 4e-15;

struct Tie {
  Node neighbor;
  double weight;
};

class Remainder {
 public:
  Remainder(const SignedGraph& graph, double factor, std::vector<double> diagonal,
            Cancellation& cancellation)
      : ties_(graph.nodes()),
        degrees_(graph.nodes()),
        excess_(std::move(diagonal)),
        places_(graph.nodes(), kUnlisted) {
    for (Node u = 0; u < graph.nodes(); ++u) {
      if (u % 1024 == 0) cancellation.check();
      ties_[u].reserve(std::size_t{2} * graph.degree(u));
      double strength = 0;
      for (Arc arc = graph.begin(u); arc < graph.end(u); ++arc) {
        ties_[u].push_back({graph.neighbors[arc], factor * graph.weights[arc]});
        strength += std::abs(ties_[u].back().weight);
      }
      degrees_[u] = graph.degree(u);
      excess_[u] = std::max(excess_[u] - strength, 0.0) + kShift * excess_[u];
    }
  }

  // Parallel edges count separately.
  std::int64_t degree(Node node) const { return degrees_[node]; }

  // Removes a node, leaves its ties in `star`, and returns its pivot.
  double eliminate(Node node, std::vector<Tie>& star) {
    take_star(node, star);
    std::ranges::sort(star, {},
                      [](Tie tie) { return std::pair(std::abs(tie.weight), tie.neighbor); });
    heavier_.assign(star.size() + 1, 0);
    for (std::size_t i = star.size(); i-- > 0;)
      heavier_[i] = heavier_[i + 1] + std::abs(star[i].weight);
    const double pivot = heavier_[0] + excess_[node];
    for (std::size_t i = 0; i < star.size(); ++i) {
      const double share = star[i].weight / pivot;
      excess_[star[i].neighbor] += std::abs(share) * excess_[node];
      if (star.size() <= kMostExactNeighbors) {
        for (const Tie other : std::span(star).subspan(i + 1))
          join(star[i].neighbor, other.neighbor, share * other.weight);
      } else if (i + 1 < star.size()) {
        // One edge stands for those to all the heavier neighbours, and its end is drawn by weight.
        const double drawn = heavier_[i + 1] * 0x1p-53 * static_cast<double>(random_.bits() >> 11);
        std::size_t end = i + 1;
        for (std::size_t count = star.size() - end; count > 1; count -= count / 2)
          end += heavier_[end + count / 2] > drawn ? count / 2 : 0;
        join(star[i].neighbor, star[end].neighbor,
             share * std::copysign(heavier_[i + 1], star[end].weight));
      }
    }
    return pivot;
  }

 private:
  static constexpr Node kUnlisted = -1, kEliminated = -2;

  void take_star(Node node, std::vector<Tie>& star) {
    star.clear();
    for (const Tie tie : std::exchange(ties_[node], {})) {
      Node& place = places_[tie.neighbor];
      if (place == kEliminated) continue;
      --degrees_[tie.neighbor];
      if (place == kUnlisted) {
        place = static_cast<Node>(star.size());
        star.push_back(tie);
        continue;
      }
      // What cancels between parallel edges of opposite signs stays on the diagonal.
      double& weight = star[place].weight;
      if ((weight < 0) != (tie.weight < 0)) {
        const double cancelled = 2 * std::min(std::abs(weight), std::abs(tie.weight));
        excess_[node] += cancelled;
        excess_[tie.neighbor] += cancelled;
      }
      weight += tie.weight;
    }
    for (const Tie tie : star) places_[tie.neighbor] = kUnlisted;
    places_[node] = kEliminated;
  }

  void join(Node u, Node v, double weight) {
    ties_[u].push_back({v, weight});
    ties_[v].push_back({u, weight});
    ++degrees_[u], ++degrees_[v];
  }

  std::vector<std::vector<Tie>> ties_;  // Those to eliminated nodes are left in, and skipped.
  std::vector<std::int64_t> degrees_;
  std::vector<double> excess_;
  std::vector<Node> places_;     // of the neighbours in the star that is being taken
  std::vector<double> heavier_;  // the star's weight from each place on
  Random random_{0, 0};
};

}  // namespace

Elimination::Elimination(const SignedGraph& graph, std::span<const double> diagonal,
                         std::span<const double> scale, double factor, Cancellation& cancellation) {
  std::vector<double> unscaled(diagonal.begin(), diagonal.end());
  for (std::size_t u = 0; u < scale.size(); ++u) {
    inverse_scale_.push_back(1 / scale[u]);
    unscaled[u] /= scale[u] * scale[u];
  }
  Remainder remainder(graph, factor, std::move(unscaled), cancellation);
  std::vector<Node> remaining(graph.nodes()), last_touched(graph.nodes());
  std::iota(remaining.begin(), remaining.end(), 0);
  std::vector<Tie> star;
  // A round takes nodes of at most the mean degree, no two of which are neighbours.
  for (Node round = 1; !remaining.empty(); ++round) {
    std::int64_t arcs = 0;
    for (const Node node : remaining) arcs += remainder.degree(node);
    const std::int64_t most = (arcs + std::ssize(remaining) - 1) / std::ssize(remaining);
    std::size_t kept = 0;
    for (const Node node : remaining) {
      if (last_touched[node] == round || remainder.degree(node) > most) {
        remaining[kept++] = node;
        continue;
      }
      if (pivots_.size() % 64 == 0) cancellation.check();
      const double inverse = 1 / remainder.eliminate(node, star);
      pivots_.push_back({node, static_cast<Node>(star.size()), inverse});
      for (const auto [neighbor, weight] : star) {
        rows_.push_back(neighbor);
        multipliers_.push_back(weight * inverse);
        last_touched[neighbor] = round;
      }
    }
    remaining.resize(kept);
  }
}

void Elimination::solve(std::span<double> vector) const {
  const auto unscale = [&] {
    for (std::size_t u = 0; u < inverse_scale_.size(); ++u) vector[u] *= inverse_scale_[u];
  };
  unscale();
  std::size_t entry = 0;
  for (const Pivot& pivot : pivots_) {
    const double value = vector[pivot.node];
    for (const std::size_t end = entry + pivot.entries; entry < end; ++entry)
      vector[rows_[entry]] += multipliers_[entry] * value;
  }
  for (auto pivot = pivots_.rbegin(); pivot != pivots_.rend(); ++pivot) {
    double value = pivot->inverse * vector[pivot->node];
    for (const std::size_t first = entry - pivot->entries; entry > first; --entry)
      value += multipliers_[entry - 1] * vector[rows_[entry - 1]];
    vector[pivot->node] = value;
  }
  unscale();
}

}  // namespace sygno
