#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "graph/signed_graph.hpp"

namespace sygno {

// The two symmetric members x members matrices of `count_agreement`.
struct PairCounts {
  const std::int32_t* agree;
  const std::int32_t* shared;
  std::size_t members;
};

// The shares agree / shared of a group of pairs.
struct BinnedShares {
  std::vector<double> mass;  // on an even grid over [0, 1], split between the two nearest points
  std::size_t pairs = 0;
  double deviation = 0;  // the sample standard deviation, exactly 0 if all shares are equal
};

// Same-party pairs, then cross-party pairs. Leaves out pairs with no shared vote, and members
// whose party is negative.
std::array<BinnedShares, 2> bin_shares(PairCounts counts, std::span<const std::int32_t> parties,
                                       std::size_t points);

// +1 where the share is above `upper`, -1 where it is below `lower`, and otherwise no edge.
SignedGraph threshold_graph(PairCounts counts, double lower, double upper);

}  // namespace sygno
