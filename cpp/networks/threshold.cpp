#include "networks/threshold.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace sygno {

std::array<BinnedShares, 2> bin_shares(PairCounts counts, std::span<const std::int32_t> parties,
                                       std::size_t points) {
  if (parties.size() != counts.members || points < 2) {
    throw std::invalid_argument("one party per member and two grid points are needed");
  }
  std::array<BinnedShares, 2> groups;
  // Moments are taken about each group's first share, so that equal shares give exactly 0.
  struct Moments {
    double origin = 0, sum = 0, squares = 0;
  } moments[2];
  for (auto& group : groups) group.mass.resize(points);
  const auto steps = static_cast<std::int64_t>(points) - 1;

  for (std::size_t i = 0; i < counts.members; ++i) {
    if (parties[i] < 0) continue;
    const std::int32_t* agree = counts.agree + i * counts.members;
    const std::int32_t* shared = counts.shared + i * counts.members;
    for (std::size_t j = i + 1; j < counts.members; ++j) {
      if (shared[j] <= 0 || parties[j] < 0) continue;
      const double share = static_cast<double>(agree[j]) / shared[j];
      if (share < 0 || share > 1) throw std::invalid_argument("agree must be from 0 to shared");
      const bool cross = parties[i] != parties[j];
      BinnedShares& group = groups[cross];
      Moments& moment = moments[cross];
      if (group.pairs++ == 0) moment.origin = share;
      moment.sum += share - moment.origin;
      moment.squares += (share - moment.origin) * (share - moment.origin);

      const double place = share * steps;
      const std::int64_t point = std::min(static_cast<std::int64_t>(place), steps - 1);
      group.mass[point] += point + 1 - place;
      group.mass[point + 1] += place - point;
    }
  }
  for (int group = 0; group < 2; ++group) {
    const double pairs = static_cast<double>(groups[group].pairs);
    if (pairs < 2) continue;
    const double spread = moments[group].squares - moments[group].sum * moments[group].sum / pairs;
    groups[group].deviation = std::sqrt(std::max(spread, 0.0) / (pairs - 1));
  }
  return groups;
}

SignedGraph threshold_graph(PairCounts counts, double lower, double upper) {
  const std::size_t members = counts.members;
  if (members * members > static_cast<std::size_t>(std::numeric_limits<Arc>::max())) {
    throw std::invalid_argument("too many members");
  }
  SignedGraph graph;
  graph.neighbors.reserve(members * members);
  graph.weights.reserve(members * members);
  std::vector<Node> neighbors(members);
  std::vector<double> signs(members);
  for (std::size_t i = 0; i < members; ++i) {
    // Two passes with no branch, since party order is as good as random. 0 / 0 passes no test.
    for (std::size_t j = 0; j < members; ++j) {
      const double share =
          static_cast<double>(counts.agree[i * members + j]) / counts.shared[i * members + j];
      signs[j] = (share > upper ? 1.0 : 0.0) - (share < lower ? 1.0 : 0.0);
    }
    signs[i] = 0;
    std::size_t kept = 0;
    for (std::size_t j = 0; j < members; ++j) {
      const double sign = signs[j];
      neighbors[kept] = static_cast<Node>(j);
      signs[kept] = sign;
      kept += sign != 0;
    }
    graph.neighbors.insert(graph.neighbors.end(), neighbors.begin(), neighbors.begin() + kept);
    graph.weights.insert(graph.weights.end(), signs.begin(), signs.begin() + kept);
    graph.offsets.push_back(static_cast<Arc>(graph.neighbors.size()));
  }
  validate(graph);
  return graph;
}

}  // namespace sygno
