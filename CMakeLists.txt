cmake_minimum_required(VERSION 3.24)
project(sygno_fast LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# Nothing is fused into a multiply-add, so that one seed gives one answer on every processor.
if(NOT MSVC)
  add_compile_options(-Wall -Wextra -Wshadow -ffp-contract=off)
  set(avx2_flags -mavx2)
  set(avx512_flags -mavx512bw -mavx512dq -mavx512vpopcntdq)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    list(APPEND avx512_flags -Wno-maybe-uninitialized)  # GCC 12 warns of its own intrinsics.
  endif()
else()
  add_compile_options(/utf-8 /permissive- /bigobj)
  add_compile_definitions(NOMINMAX)
  set(avx2_flags /arch:AVX2)
  set(avx512_flags /arch:AVX512)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    add_compile_options(/clang:-ffp-contract=off)
    list(APPEND avx512_flags /clang:-mavx512vpopcntdq)
  elseif(MSVC_VERSION LESS 1930)
    message(FATAL_ERROR "Use Visual Studio 2022 or later: earlier ones fuse multiply-adds.")
  else()
    add_compile_options(/fp:precise /Zc:preprocessor)
  endif()
endif()
if(MINGW)
  # GCC on Windows does not align the stack for wide vectors, so it must not assume that it does.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    add_compile_options(-Wa,-muse-unaligned-vector-move)
  endif()
  # Users have none of MinGW's runtime libraries.
  add_link_options(-static)
endif()

option(SYGNO_NO_GNU_EXTENSIONS "Build Visual Studio's branches with GCC on x86-64, to test them")
if(SYGNO_NO_GNU_EXTENSIONS)
  add_compile_options(-pedantic-errors -mxsave)
  add_compile_definitions(SYGNO_NO_GNU_EXTENSIONS)
  include_directories(checks/portable)
endif()

set(SYGNO_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")
if(SYGNO_SANITIZE)
  add_compile_options(-fsanitize=${SYGNO_SANITIZE} -fno-sanitize-recover=all -g1 -O1)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${SYGNO_SANITIZE})
endif()

# The kernels build without Python.
find_package(Threads REQUIRED)
add_library(sygno_kernels STATIC
  cpp/agreement/agreement.cpp
  cpp/agreement/ballots.cpp
  cpp/agreement/portable.cpp
  cpp/centrality/signed.cpp
  cpp/clustering/clustering.cpp
  cpp/clustering/dense_annealer.cpp
  cpp/clustering/multilevel.cpp
  cpp/clustering/polarity.cpp
  cpp/clustering/sweep_portable.cpp
  cpp/frustration/annealing.cpp
  cpp/frustration/cheap_paths.cpp
  cpp/frustration/cycle_packing.cpp
  cpp/frustration/enumeration.cpp
  cpp/frustration/frustration.cpp
  cpp/frustration/lifted_cycles.cpp
  cpp/frustration/metropolis_portable.cpp
  cpp/frustration/prover.cpp
  cpp/frustration/recombination.cpp
  cpp/frustration/reduction.cpp
  cpp/frustration/triangle_packing.cpp
  cpp/frustration/descent.cpp
  cpp/graph/arc_rows.cpp
  cpp/graph/combine.cpp
  cpp/graph/contraction.cpp
  cpp/graph/signed_graph.cpp
  cpp/graph/structure.cpp
  cpp/graph/triads.cpp
  cpp/graph/triangles.cpp
  cpp/networks/networks.cpp
  cpp/nulls/degree_fit.cpp
  cpp/nulls/sign_loops.cpp
  cpp/cuts/dual_ascent.cpp
  cpp/cuts/separation.cpp
  cpp/plot/arcs.cpp
  cpp/runtime/simd.cpp
  cpp/scaling/regressions.cpp
  cpp/scaling/sums_portable.cpp
  cpp/spectral/elimination.cpp
  cpp/spectral/lanczos.cpp
  cpp/spectral/laplacian.cpp
  cpp/spectral/least_vector.cpp
  cpp/tables/integer_rows.cpp
  cpp/tables/pivot.cpp
  cpp/tables/row_splitter.cpp
  cpp/tables/text_encoder.cpp)
target_include_directories(sygno_kernels PUBLIC cpp)
target_link_libraries(sygno_kernels PUBLIC Threads::Threads)

# Only these files get wider instructions; the level is picked at run time.
function(add_simd_level level flags)
  target_sources(sygno_kernels PRIVATE ${ARGN})
  set_source_files_properties(${ARGN} PROPERTIES
    COMPILE_OPTIONS "${flags}" COMPILE_DEFINITIONS SYGNO_LEVEL_${level})
endfunction()

# The compiler is asked for its target, since CMake names the host's processor on Windows and macOS.
include(CheckCXXSourceCompiles)
function(check_target condition result)
  check_cxx_source_compiles("#if !(${condition})\n#error\n#endif\nint main() {}" ${result})
endfunction()
check_target("__x86_64__ || _M_X64" SYGNO_X86)
check_target("__aarch64__ || _M_ARM64" SYGNO_NEON)

if(SYGNO_X86)
  add_simd_level(AVX2 "${avx2_flags}"
    cpp/agreement/avx2.cpp
    cpp/clustering/sweep_avx2.cpp
    cpp/frustration/metropolis_avx2.cpp
    cpp/scaling/sums_avx2.cpp)
  add_simd_level(AVX512 "${avx512_flags}"
    cpp/agreement/avx512.cpp
    cpp/clustering/sweep_avx512.cpp
    cpp/scaling/sums_avx512.cpp)
  target_compile_definitions(sygno_kernels PRIVATE SYGNO_X86)
elseif(SYGNO_NEON)
  target_sources(sygno_kernels PRIVATE cpp/agreement/neon.cpp)
  target_compile_definitions(sygno_kernels PRIVATE SYGNO_NEON)
endif()

option(SYGNO_ANSWERS "Build the program whose output `make test-arm` compares")
if(SYGNO_ANSWERS)
  add_executable(answers checks/answers.cpp)
  target_link_libraries(answers PRIVATE sygno_kernels)
endif()

if(SKBUILD)
  find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
  find_package(pybind11 CONFIG REQUIRED)
  pybind11_add_module(_core NO_EXTRAS
    cpp/bindings/balance.cpp
    cpp/bindings/clustering.cpp
    cpp/bindings/containers.cpp
    cpp/bindings/cuts.cpp
    cpp/bindings/graph.cpp
    cpp/bindings/levels.cpp
    cpp/bindings/module.cpp
    cpp/bindings/nulls.cpp
    cpp/bindings/plot.cpp
    cpp/bindings/tables.cpp
    cpp/bindings/votes.cpp)
  target_link_libraries(_core PRIVATE sygno_kernels)
  target_compile_definitions(_core PRIVATE
    SYGNO_VERSION="${SKBUILD_PROJECT_VERSION_FULL}"
    SYGNO_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
  install(TARGETS _core DESTINATION sygno_fast)
endif()
