#pragma once

#include <string>
#include <vector>

namespace sygno {

enum class Simd { kPortable, kAvx2, kAvx512, kNeon };

// The SIMD levels that this build and this processor both support, slowest first.
std::vector<std::string> simd_levels();

// Throws std::invalid_argument unless the level is among those.
Simd simd_named(const std::string& name);

}  // namespace sygno
