#pragma once

#include <cstdint>

namespace sygno {

// SplitMix64. Each task takes its own stream, so results do not depend on which thread runs it.
class Random {
 public:
  Random(std::uint64_t seed, std::uint64_t stream) : state_(mix(seed + mix(stream))) {}

  std::uint64_t bits() { return mix(state_ += 0x9e3779b97f4a7c15); }

  std::uint32_t below(std::uint32_t bound) {
    return static_cast<std::uint32_t>(((bits() >> 32) * bound) >> 32);
  }

 private:
  static std::uint64_t mix(std::uint64_t z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  std::uint64_t state_;
};

}  // namespace sygno
