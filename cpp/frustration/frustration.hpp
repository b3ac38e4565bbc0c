#pragma once

#include "graph/structure.hpp"
#include "runtime/cancellation.hpp"
#include "runtime/search.hpp"

namespace sygno {

struct Frustration {
  Camps camps;
  double value = 0;
  double lower_bound = 0;  // equal to `value` exactly when the split is proven optimal
};

// Searches for the split into two camps that contradicts the least total |weight|.
Frustration minimize_frustration(const SignedGraph& graph, const SearchOptions& options,
                                 Cancellation& cancellation);

}  // namespace sygno
