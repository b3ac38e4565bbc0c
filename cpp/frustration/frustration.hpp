#pragma once

#include <cstdint>
#include <optional>

#include "graph/structure.hpp"
#include "runtime/cancellation.hpp"

namespace sygno {

struct Frustration {
  Camps camps;  // in each component, +1 is the larger camp, or that of its first node on a tie
  double value = 0;
  double lower_bound = 0;  // equal to `value` exactly when the split is proven optimal
};

// Searches for the split into two camps that contradicts the least total |weight|. With no time
// limit the effort is a work budget, and the result depends on the seed alone.
Frustration minimize_frustration(const SignedGraph& graph, std::uint64_t seed,
                                 std::optional<double> time_limit, int threads,
                                 Cancellation& cancellation);

}  // namespace sygno
