#pragma once

#include <string>
#include <vector>

namespace sygno {

// The SIMD levels that this build and this processor both support, slowest first.
std::vector<std::string> simd_levels();

}  // namespace sygno
