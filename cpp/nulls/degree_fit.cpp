// The log odds that an edge is negative are x_u + x_v. Newton's method finds the x of greatest
// likelihood, at which each node's gap between its true and its expected negative degree is 0.
#include "nulls/degree_fit.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sygno {
namespace {

using Reals = std::vector<double>;

constexpr double kTolerance = 1e-4;     // The error that is allowed in an expected degree.
constexpr int kMostSteps = 500;         // Up to about 20 are taken, where degrees force some signs.
constexpr double kStepTolerance = 0.1;  // A rough step is enough, because the next one corrects it.
constexpr double kLeastCurvature = 1e-9;

double dot(const Reals& a, const Reals& b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

// The likelihood's curvature: a symmetric matrix with each edge's variance off the diagonal.
struct Curvature {
  std::span<const Node> ends;
  Reals variances, diagonal;

  void multiply(const Reals& x, Reals& product) const {
    for (std::size_t u = 0; u < x.size(); ++u) product[u] = diagonal[u] * x[u];
    for (std::size_t edge = 0; edge < variances.size(); ++edge) {
      const Node u = ends[2 * edge], v = ends[2 * edge + 1];
      product[u] += variances[edge] * x[v];
      product[v] += variances[edge] * x[u];
    }
  }

  // Solves roughly for the step that closes the gaps, by conjugate gradients scaled by the
  // diagonal.
  Reals solve(Reals residual, Cancellation& cancellation) const {
    const std::size_t nodes = residual.size();
    Reals step(nodes), scaled(nodes), direction(nodes), product(nodes);
    const double enough = kStepTolerance * kStepTolerance * dot(residual, residual);
    double previous = 1;
    for (std::size_t round = 0; round < 10 * nodes && dot(residual, residual) > enough; ++round) {
      cancellation.check();
      for (std::size_t u = 0; u < nodes; ++u) scaled[u] = residual[u] / diagonal[u];
      const double size = dot(residual, scaled), turn = size / previous;
      for (std::size_t u = 0; u < nodes; ++u) direction[u] = scaled[u] + turn * direction[u];
      multiply(direction, product);
      const double length = size / dot(direction, product);
      for (std::size_t u = 0; u < nodes; ++u) {
        step[u] += length * direction[u];
        residual[u] -= length * product[u];
      }
      previous = size;
    }
    return step;
  }
};

// Curvature grows only where log odds move towards 0, and by at most e^d over a distance d. So a
// step that is shortened from d to log(1 + d) always raises the likelihood.
double safe_length(std::span<const Node> ends, const Reals& x, const Reals& step) {
  double distance = kTolerance;
  for (std::size_t end = 0; end < ends.size(); end += 2) {
    const Node u = ends[end], v = ends[end + 1];
    const double towards_zero = (step[u] + step[v]) * std::copysign(1.0, -(x[u] + x[v]));
    distance = std::max(distance, towards_zero);
  }
  return std::log1p(distance) / distance;
}

}  // namespace

std::optional<Reals> fit_negative_chances(Node nodes, std::span<const Node> ends,
                                          std::span<const std::uint8_t> negative,
                                          Cancellation& cancellation) {
  const std::size_t edges = negative.size();
  const double positives = static_cast<double>(std::ranges::count(negative, 0));
  Reals x(nodes, std::log((edges - positives + 0.5) / (positives + 0.5)) / 2), chances(edges);
  Curvature curvature{ends, Reals(edges), {}};
  for (int taken = 0; taken < kMostSteps; ++taken) {
    Reals gaps(nodes);
    curvature.diagonal.assign(nodes, kLeastCurvature);
    for (std::size_t edge = 0; edge < edges; ++edge) {
      const double chance = 1 / (1 + std::exp(-x[ends[2 * edge]] - x[ends[2 * edge + 1]]));
      chances[edge] = chance;
      curvature.variances[edge] = chance * (1 - chance);
      for (const Node node : ends.subspan(2 * edge, 2)) {
        gaps[node] += negative[edge] - chance;
        curvature.diagonal[node] += chance * (1 - chance);
      }
    }
    if (std::ranges::all_of(gaps, [](double gap) { return std::abs(gap) < kTolerance; })) {
      return chances;
    }
    // Adding part of the gap keeps a node's step short where its curvature is nearly 0.
    for (Node u = 0; u < nodes; ++u) curvature.diagonal[u] += std::abs(gaps[u]) / 4;
    const Reals step = curvature.solve(std::move(gaps), cancellation);
    const double length = safe_length(ends, x, step);
    for (Node u = 0; u < nodes; ++u) x[u] += length * step[u];
  }
  return std::nullopt;
}

}  // namespace sygno
