#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "runtime/cancellation.hpp"
#include "runtime/simd.hpp"

namespace sygno {

// Members x roll calls, row by row; each cell is a cast from 0 to 15.
struct CastMatrix {
  const std::uint8_t* casts;
  std::size_t members;
  std::size_t rollcalls;
};

// The side that each cast stands for: positive, negative, or 0 for taking no part. Every way of
// scoring a pair is a sum of counts under different sides, so the kernel knows none of them.
using Sides = std::array<std::int8_t, 16>;

// Two symmetric members x members matrices: `shared` counts the roll calls where both took a side,
// and `agree` those where it was the same side.
struct PairCounts {
  std::size_t members;
  std::unique_ptr<std::int32_t[]> agree, shared;
};

PairCounts count_agreement(CastMatrix votes, const Sides& sides, Simd simd, int threads,
                           Cancellation& cancellation);

}  // namespace sygno
