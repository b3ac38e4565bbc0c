#pragma once

#include <string>
#include <vector>

namespace sygno {

enum class Simd { kPortable, kAvx2, kAvx512, kNeon };

// The SIMD levels that this build and this processor both support, slowest first.
std::vector<std::string> simd_levels();

// Throws std::invalid_argument unless the level is among those.
Simd simd_named(const std::string& name);

// Points to a kernel's build for a level: `kernel`_avx512, _avx2 or _portable. It is a macro
// because the first two are linked only on x86.
#if defined(SYGNO_X86)
#define SYGNO_KERNEL_AT(simd, kernel)         \
  ((simd) == Simd::kAvx512 ? &kernel##_avx512 \
   : (simd) == Simd::kAvx2 ? &kernel##_avx2   \
                           : &kernel##_portable)
#else
#define SYGNO_KERNEL_AT(simd, kernel) (static_cast<void>(simd), &kernel##_portable)
#endif

}  // namespace sygno
