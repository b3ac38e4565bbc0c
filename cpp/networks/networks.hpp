#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "agreement/packed_sides.hpp"
#include "graph/signed_graph.hpp"

namespace sygno {

// The shares agree / shared of a group of pairs.
struct BinnedShares {
  std::vector<double> mass;  // on an even grid over [0, 1], split between the two nearest points
  std::size_t pairs = 0;
  double deviation = 0;  // the sample standard deviation, exactly 0 if all shares are equal
};

// Same-party pairs, then cross-party pairs. Leaves out pairs with no shared vote, and members
// whose party is negative.
std::array<BinnedShares, 2> bin_shares(const PairCounts& counts,
                                       std::span<const std::int32_t> parties, std::size_t points,
                                       Cancellation& cancellation);

// +1 where the share is above `upper`, -1 where it is below `lower`, and otherwise no edge.
SignedGraph threshold_graph(const PairCounts& counts, double lower, double upper,
                            Cancellation& cancellation);

// Each pair's agreements less its disagreements in `voting`, plus a score for each vote that it
// shares in `other` (or, with `less_voting`, shares there alone).
struct Scoring {
  const PackedSides* other;  // or null
  double score;
  bool less_voting;
  const PackedSides* divisor;  // the votes shared here divide the sum; if null, `rollcalls` does
  std::int32_t rollcalls;
  double least_weight;  // anything lighter is no edge
};
SignedGraph agreement_graph(const PackedSides& voting, const Scoring& scoring, int threads,
                            Cancellation& cancellation);

// The cosines of some vectors, from the symmetric matrix of their dot products. A vector of zeros
// has no edges, and a cosine under `least_weight` in size is no edge. `Real` is float or double.
template <class Real>
SignedGraph cosine_graph(const Real* products, std::size_t members, double least_weight,
                         Cancellation& cancellation);

}  // namespace sygno
