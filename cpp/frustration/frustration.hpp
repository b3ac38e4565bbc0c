#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>

#include "graph/structure.hpp"
#include "runtime/cancellation.hpp"
#include "runtime/simd.hpp"

namespace sygno {

struct SearchOptions {
  std::uint64_t seed = 0;
  // With none, the effort is a work budget, and the result depends on the seed alone.
  std::optional<double> time_limit;
  // Stop at a value this low, and spend nothing on a bound.
  std::optional<double> stop_at;
  // The values of any two best splits of a component differ by a multiple of this; or 0.
  double unit = 0;
  // While a gap is wide, anneal at least this long if the budget allows, since the caller has
  // another bound that it may spend only as much on.
  double least_nanoseconds = 0;
  int threads = 1;
  Simd simd = Simd::kPortable;
  // Called on the calling thread after each round, with the value and the bound.
  std::function<void(double, double)> report = [](double, double) {};
};

struct Frustration {
  Camps camps;
  double value = 0;
  double lower_bound = 0;  // equal to `value` exactly when the split is proven optimal
  double nanoseconds = 0;  // of annealing, estimated from the work done and not from a clock
};

// Searches for the split into two camps that contradicts the least total |weight|.
Frustration minimize_frustration(const SignedGraph& graph, const SearchOptions& options,
                                 Cancellation& cancellation);

// The greatest bound that follows from `bound`, when the optimum is `value` less a multiple of
// `unit`. It is `value` itself if the two meet but for rounding.
double round_bound(double bound, double value, double unit);

}  // namespace sygno
