#pragma once

#include <cstddef>
#include <span>

#include "runtime/cancellation.hpp"

namespace sygno {

struct Point {
  double x;
  double y;
};

// A quadratic Bezier curve, in pixels.
struct Curve {
  Point start;
  Point control;
  Point end;
};

// Fills the height x width image `ink` with the length of curve that falls on each pixel. The
// result does not depend on the thread count. Curves that are not finite are skipped.
void accumulate_curves(std::span<const Curve> curves, std::size_t width, std::size_t height,
                       int threads, Cancellation& cancellation, float* ink);

}  // namespace sygno
