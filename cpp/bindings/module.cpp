#include "bindings/arrays.hpp"
#include "runtime/simd.hpp"

PYBIND11_MODULE(_core, module) {
  using namespace sygno;
  module.attr("version") = SYGNO_VERSION;
  module.attr("compiler") = SYGNO_COMPILER;
  module.def("simd_levels", &simd_levels);
  bind_graph(module);
  bind_tables(module);
  bind_votes(module);
  bind_balance(module);
  bind_plot(module);
}
