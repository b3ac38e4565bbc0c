#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

namespace sygno {

// SplitMix64. Each task takes its own stream, so results do not depend on which thread runs it.
class Random {
 public:
  Random(std::uint64_t seed, std::uint64_t stream) : state_(mix(seed + mix(stream))) {}

  std::uint64_t bits() { return mix(state_ += 0x9e3779b97f4a7c15); }

  std::uint32_t below(std::uint32_t bound) {
    return static_cast<std::uint32_t>(((bits() >> 32) * bound) >> 32);
  }

  // Of mean 1, in 4,096 steps.
  double exponential() { return kExponentials[bits() >> 52]; }

  // A hash, in which each bit depends on all of those given.
  static std::uint64_t mix(std::uint64_t z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

 private:
  static inline const auto kExponentials = [] {
    std::array<float, 4096> quantiles;
    for (std::size_t i = 0; i < quantiles.size(); ++i)
      quantiles[i] = static_cast<float>(-std::log((i + 0.5) / quantiles.size()));
    return quantiles;
  }();

  std::uint64_t state_;
};

// Fills `order` with its own indices, in runs of consecutive ones that come in random order. Runs
// keep memory reads in order. They divide the numbers below `extent` evenly, and the last is cut
// off at the end of `order`. place_of(run) draws a whole number from 0 to `run`.
template <class PlaceOf>
void shuffle_in_runs(std::span<std::int32_t> order, std::int32_t runs, std::int64_t extent,
                     PlaceOf place_of) {
  const auto shuffle = [&](std::span<std::int32_t> values) {
    for (std::int32_t run = 0; run < runs; ++run) {
      values[run] = run;
      std::swap(values[run], values[place_of(run)]);
    }
  };
  if (runs == std::ssize(order)) return shuffle(order);
  std::vector<std::int32_t> shuffled(runs);
  shuffle(shuffled);
  auto next = order.begin();
  for (const std::int32_t run : shuffled) {
    const auto end = std::min<std::int64_t>((run + 1) * extent / runs, std::ssize(order));
    for (auto u = static_cast<std::int32_t>(run * extent / runs); u < end; ++u) *next++ = u;
  }
}

inline std::vector<std::int32_t> shuffled_nodes(std::int32_t count, Random& random) {
  constexpr std::int32_t kMostRuns = 4096;
  const std::int32_t length = 1 + count / kMostRuns, runs = (count + length - 1) / length;
  std::vector<std::int32_t> order(count);
  shuffle_in_runs(order, runs, std::int64_t{runs} * length,
                  [&](std::int32_t run) { return random.below(run + 1); });
  return order;
}

}  // namespace sygno
