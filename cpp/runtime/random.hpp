#pragma once

#include <array>
#include <cmath>
#include <cstdint>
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

 private:
  static inline const auto kExponentials = [] {
    std::array<float, 4096> quantiles;
    for (std::size_t i = 0; i < quantiles.size(); ++i)
      quantiles[i] = static_cast<float>(-std::log((i + 0.5) / quantiles.size()));
    return quantiles;
  }();

  static std::uint64_t mix(std::uint64_t z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  std::uint64_t state_;
};

// Many nodes are shuffled in runs, which keeps memory reads in order.
inline std::vector<std::int32_t> shuffled_nodes(std::int32_t count, Random& random) {
  constexpr std::int32_t kMostRuns = 4096;
  const std::int32_t length = 1 + count / kMostRuns, runs = (count + length - 1) / length;
  std::vector<std::int32_t> starts(runs), order;
  for (std::int32_t i = 0; i < runs; ++i) {
    starts[i] = i * length;
    std::swap(starts[i], starts[random.below(i + 1)]);
  }
  if (length == 1) return starts;
  order.reserve(count);
  for (const std::int32_t start : starts) {
    for (std::int32_t u = start; u < count && u - start < length; ++u) order.push_back(u);
  }
  return order;
}

}  // namespace sygno
