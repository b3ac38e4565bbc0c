#include "bindings/arrays.hpp"
#include "plot/arcs.hpp"

namespace sygno {

void bind_plot(py::module_& module) {
  module.def("accumulate_curves", [](const Array<double>& points, std::size_t width,
                                     std::size_t height, int threads) {
    require(points.ndim() == 3 && points.shape(1) == 3 && points.shape(2) == 2,
            "curves x 3 points x 2 coordinates are needed");
    const std::span curves(reinterpret_cast<const Curve*>(points.data()), points.shape(0));
    auto ink = new_matrix<float>(height, width);
    interruptible([&, pixels = ink.mutable_data()](auto& cancel) {
      accumulate_curves(curves, width, height, threads, cancel, pixels);
    });
    return ink;
  });
}

}  // namespace sygno
