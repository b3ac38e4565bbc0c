#include "runtime/simd.hpp"

namespace sygno {

std::vector<std::string> simd_levels() {
  std::vector<std::string> levels{"portable"};
#if defined(SYGNO_X86)
  if (__builtin_cpu_supports("avx2")) {
    levels.push_back("avx2");
    if (__builtin_cpu_supports("avx512vpopcntdq")) levels.push_back("avx512");
  }
#elif defined(SYGNO_NEON)
  levels.push_back("neon");
#endif
  return levels;
}

}  // namespace sygno
