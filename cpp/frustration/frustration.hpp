#pragma once

#include "graph/structure.hpp"
#include "runtime/cancellation.hpp"
#include "runtime/search.hpp"

namespace sygno {

struct Frustration {
  Camps camps;
  double value = 0;
  double lower_bound = 0;  // equal to `value` exactly when the split is proven optimal
  double nanoseconds = 0;  // of annealing, estimated from the work done and not from a clock
};

// Searches for the split into two camps that contradicts the least total |weight|. While a gap
// is wide it anneals for `least_nanoseconds`, if the budget allows: the caller has another bound
// that it may spend only as much on.
Frustration minimize_frustration(const SignedGraph& graph, const SearchOptions& options,
                                 double least_nanoseconds, Cancellation& cancellation);

}  // namespace sygno
