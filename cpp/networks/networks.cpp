#include "networks/networks.hpp"

#include <algorithm>
#include <cmath>

#include "graph/dense.hpp"

namespace sygno {
namespace {

void score_tile(const Tile& votes, const Tile& other, const Tile& divisor, const Scoring& scoring,
                double (&weights)[kPanelMembers][kPanelMembers]) {
  const double score = scoring.score, least = scoring.least_weight;
  const double per_shared = scoring.less_voting ? 1 - score : 1;
  const auto real = [](std::uint32_t count) -> double { return static_cast<std::int32_t>(count); };
  for (std::size_t i = 0; i < kPanelMembers; ++i) {
    for (std::size_t j = 0; j < kPanelMembers; ++j) {
      const double sum = per_shared * real(votes.shared[i][j]) - 2 * real(votes.differ[i][j]) +
                         score * real(other.shared[i][j]);
      const double weight = sum / real(divisor.shared[i][j]);  // 0 / 0 passes no test
      weights[i][j] = std::abs(weight) >= least ? weight : 0;
    }
  }
}

}  // namespace

std::array<BinnedShares, 2> bin_shares(const PairCounts& counts,
                                       std::span<const std::int32_t> parties, std::size_t points,
                                       Cancellation& cancellation) {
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
    if (i % kRowsBetweenChecks == 0) cancellation.check();
    if (parties[i] < 0) continue;
    const std::int32_t* agree = counts.agree.get() + i * counts.members;
    const std::int32_t* shared = counts.shared.get() + i * counts.members;
    for (std::size_t j = i + 1; j < counts.members; ++j) {
      if (shared[j] == 0 || parties[j] < 0) continue;
      const double share = static_cast<double>(agree[j]) / shared[j];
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

SignedGraph threshold_graph(const PairCounts& counts, double lower, double upper,
                            Cancellation& cancellation) {
  const std::size_t members = counts.members;
  return graph_of_rows(
      members, members * members, cancellation, [=, &counts](std::size_t i, double* signs) {
        const std::int32_t *agree = &counts.agree[i * members],
                           *shared = &counts.shared[i * members];
        for (std::size_t j = 0; j < members; ++j) {
          const double share = static_cast<double>(agree[j]) / shared[j];  // 0 / 0 passes no test
          signs[j] = (share > upper ? 1.0 : 0.0) - (share < lower ? 1.0 : 0.0);
        }
      });
}

SignedGraph agreement_graph(const PackedSides& voting, const Scoring& scoring, int threads,
                            Cancellation& cancellation) {
  const std::size_t members = voting.members();
  for (const PackedSides* sides : {scoring.other, scoring.divisor}) {
    if (sides && sides->members() != members) throw std::invalid_argument("the members differ");
  }
  if (!(std::abs(scoring.score) <= 1 && scoring.least_weight >= kLeastWeight)) {
    throw std::invalid_argument("a score of at most 1 and a least weight are needed");
  }
  Tile every{};
  for (auto& row : every.shared) std::ranges::fill(row, scoring.rollcalls);
  return graph_of_entries(members, threads, cancellation, [&](double* matrix) {
    voting.for_each_tile(threads, cancellation, [&](std::size_t top, std::size_t left) {
      const Tile votes = voting.count(top, left);
      const Tile other = scoring.other ? scoring.other->count(top, left) : Tile{};
      const auto shared_in = [&](const PackedSides* sides) {
        if (!sides) return every;
        if (sides == &voting) return votes;
        return sides == scoring.other ? other : sides->count(top, left);
      };
      double weights[kPanelMembers][kPanelMembers];
      score_tile(votes, other, shared_in(scoring.divisor), scoring, weights);
      store_tile(weights, top, left, members, matrix);
    });
  });
}

template <class Real>
SignedGraph cosine_graph(const Real* products, std::size_t members, double least_weight,
                         Cancellation& cancellation) {
  if (!(least_weight >= kLeastWeight)) throw std::invalid_argument("a least weight is needed");
  std::vector<double> scales(members);
  for (std::size_t i = 0; i < members; ++i) {
    const double square = products[i * members + i];
    scales[i] = square > 0 ? 1 / std::sqrt(square) : 0;
  }
  const double* scale = scales.data();
  return graph_of_rows(members, members * members, cancellation,
                       [=](std::size_t i, double* weights) {
                         const Real* row = products + i * members;
                         const double own = scale[i];
                         for (std::size_t j = 0; j < members; ++j) {
                           // The scales are multiplied first, so that both directions of an edge
                           // round alike.
                           const double cosine = row[j] * (own * scale[j]);
                           const double at_most_one = cosine < 1 ? cosine : 1;
                           const double weight = at_most_one > -1 ? at_most_one : -1;
                           weights[j] = std::abs(cosine) >= least_weight ? weight : 0;
                         }
                       });
}

template SignedGraph cosine_graph(const float*, std::size_t, double, Cancellation&);
template SignedGraph cosine_graph(const double*, std::size_t, double, Cancellation&);

}  // namespace sygno
