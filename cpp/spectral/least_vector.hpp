#pragma once

#include <vector>

#include "spectral/laplacian.hpp"

namespace sygno {

// Moves `start` towards the least eigenvector, until the residual is within the larger of
// `relative` times the eigenvalue and `absolute`, or the iterations run out. The result is a start
// for SciPy's solver, which then has little or nothing left to do.
std::vector<double> approach_least_vector(const Laplacian& laplacian, std::vector<double> start,
                                          double relative, double absolute, int iterations,
                                          Cancellation& cancellation);

}  // namespace sygno
