// Minimises the Rayleigh quotient. The state is the vector x and the last step p, orthonormal, with
// their images. A move takes the best vector in the span of those and the preconditioned residual.
#include "spectral/least_vector.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "runtime/memory.hpp"

namespace sygno {
namespace {

using Vector = std::vector<double>;
using Triple = std::array<double, 3>;

constexpr int kIterationsPerRefresh = 64;  // the images are updated, and would drift for ever

double dot(const Vector& a, const Vector& b) { return sygno::dot(a, b.data()); }

void normalize(Vector& vector) {
  const double length = std::sqrt(dot(vector, vector)), inverse = length > 0 ? 1 / length : 0;
  for (double& entry : vector) entry *= inverse;
}

// Passes over the same vectors share the cache if they are made a block at a time.
template <class Passes>
void in_blocks(std::size_t size, Passes passes) {
  constexpr std::size_t kBlock = 512;
  for (std::size_t first = 0; first < size; first += kBlock)
    passes(first, std::min(kBlock, size - first));
}

// Sets each entry to entry(its index), and returns the vector's new length.
template <class Entry>
double assign(Vector& vector, Entry entry) {
  double squares = 0;
  in_blocks(vector.size(), [&](std::size_t first, std::size_t count) {
    for (std::size_t i = first; i < first + count; ++i) vector[i] = entry(i);
    squares += sygno::dot({&vector[first], count}, &vector[first]);
  });
  return std::sqrt(squares);
}

// By Jacobi's rotations, which keep the tiny entries of a nearly converged step accurate.
Triple least_eigenvector(std::array<Triple, 3> h) {
  std::array<Triple, 3> vectors{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  for (int sweep = 0; sweep < 5; ++sweep) {
    for (const auto [i, j, k] : {std::array{1, 2, 0}, std::array{0, 2, 1}, std::array{0, 1, 2}}) {
      if (std::abs(h[i][j]) <= 1e-30 * std::abs(h[j][j] - h[i][i])) continue;
      const double ratio = (h[j][j] - h[i][i]) / (2 * h[i][j]);
      const double t = std::copysign(1.0, ratio) / (std::abs(ratio) + std::sqrt(ratio * ratio + 1));
      const double c = 1 / std::sqrt(t * t + 1), s = t * c;
      h[i][i] -= t * h[i][j];
      h[j][j] += t * h[i][j];
      h[i][j] = h[j][i] = 0;
      auto rotate = [&](double& a, double& b) {
        std::tie(a, b) = std::pair(c * a - s * b, s * a + c * b);
      };
      rotate(h[k][i], h[k][j]);
      rotate(h[i][k], h[j][k]);
      for (int row = 0; row < 3; ++row) rotate(vectors[i][row], vectors[j][row]);
    }
  }
  return vectors[std::min({0, 1, 2}, [&](int i, int j) { return h[i][i] < h[j][j]; })];
}

}  // namespace

Vector approach_least_vector(const Laplacian& laplacian, Vector x, double relative, double absolute,
                             int iterations, Cancellation& cancellation) {
  const std::size_t size = x.size();
  auto zeros = [&] { return large_vector<double>(size); };
  Vector p = zeros(), w = zeros(), lx = zeros(), lp = zeros(), lw = zeros();
  for (int iteration = 0; iteration < iterations; ++iteration) {
    cancellation.check();
    if (iteration % kIterationsPerRefresh == 0) {
      normalize(x);
      laplacian.apply(x, lx.data(), cancellation);
    }
    const double value = dot(x, lx);
    double length = assign(w, [&, value](std::size_t i) { return lx[i] - value * x[i]; });
    if (length <= std::max(relative * value, absolute)) break;
    laplacian.precondition(w, value);
    for (int pass = 0; pass < 2; ++pass) {
      const double along_x = dot(w, x), along_p = dot(w, p);
      length = assign(w, [&, along_x, along_p](std::size_t i) {
        return w[i] - (along_x * x[i] + along_p * p[i]);
      });
      // Once is enough, unless most of the vector has cancelled.
      if (length > 0.1 * std::hypot(along_x, along_p)) break;
    }
    laplacian.apply(w, lw.data(), cancellation);

    // Scaling the sums spares a pass that would give w unit length.
    const double unit = length > 0 ? 1 / length : 0;
    double xw = 0, pw = 0, ww = 0, pp = 0;
    in_blocks(size, [&](std::size_t first, std::size_t count) {
      const auto block_dot = [&](const Vector& a, const Vector& b) {
        return sygno::dot({&a[first], count}, &b[first]);
      };
      xw += unit * block_dot(w, lx);
      ww += unit * (unit * block_dot(w, lw));
      pw += unit * block_dot(p, lw);
      pp += block_dot(p, lp);
    });
    // The last move left x and p uncoupled. Before the first, p must lose to anything.
    if (iteration == 0) pp = 2 * (value + ww);
    const Triple best = least_eigenvector({{{value, 0, xw}, {0, pp, pw}, {xw, pw, ww}}});
    const double cx = best[0], cp = best[1], cw = best[2];
    const double step = std::hypot(cp, cw);
    if (!(step > 0)) break;
    const double dp = cx * cp / step, dw = cx * cw / step * unit, ew = cw * unit;
    auto move = [&](Vector& vector, Vector& last, const Vector& residual) {
      for (std::size_t i = 0; i < size; ++i) {
        const double old = vector[i];
        vector[i] = cx * old + cp * last[i] + ew * residual[i];
        last[i] = dp * last[i] + dw * residual[i] - step * old;
      }
    };
    move(x, p, w);
    move(lx, lp, lw);
  }
  return x;
}

}  // namespace sygno
