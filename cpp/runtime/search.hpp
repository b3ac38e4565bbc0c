#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>

#include "runtime/simd.hpp"

namespace sygno {

constexpr double kRounding = 1e-12;  // the relative error allowed in a sum of real weights

struct SearchOptions {
  std::uint64_t seed = 0;
  // With none, the effort is a work budget, and the result depends on the seed alone.
  std::optional<double> time_limit;
  // Stop at a value this low, and spend nothing on a bound.
  std::optional<double> stop_at;
  // The values of any two solutions differ by a multiple of this; or 0.
  double unit = 0;
  int threads = 1;
  Simd simd = Simd::kPortable;
  // Called on the calling thread after each round, with the value and the bound.
  std::function<void(double, double)> report = [](double, double) {};
};

// The greatest bound that follows from `bound`, when the optimum is `value` less a multiple of
// `unit`. It is `value` itself if the two meet but for rounding.
inline double round_bound(double bound, double value, double unit) {
  const double gap = value - bound;
  if (gap <= kRounding * value) return value;
  if (unit <= 0 || unit < 1e3 * kRounding * value) return bound;
  return value - unit * std::floor((gap + 1e2 * kRounding * value) / unit);
}

}  // namespace sygno
