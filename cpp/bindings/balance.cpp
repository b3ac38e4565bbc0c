#include "bindings/arrays.hpp"
#include "bindings/record.hpp"
#include "frustration/cycle_packing.hpp"
#include "frustration/frustration.hpp"
#include "frustration/reduction.hpp"
#include "graph/triads.hpp"
#include "graph/triangles.hpp"
#include "spectral/least_vector.hpp"

namespace sygno {
namespace {

void bind_frustration(py::module_& module) {
  using Signs = Array<std::int8_t>;
  py::class_<Reduction>(module, "Reduction")
      .def(py::init([](const SignedGraph& graph) {
             return interruptible(
                 [&](auto& cancel) { return std::make_unique<Reduction>(graph, cancel); });
           }),
           py::keep_alive<1, 2>())
      .def_property_readonly("kernel", &Reduction::kernel)
      .def_property_readonly("offset", &Reduction::offset)
      .def("restrict",
           [](const Reduction& reduction, const Signs& camps) {
             return array_of(reduction.restrict(vector_of(camps)));
           })
      .def("lift", [](const Reduction& reduction, const Signs& camps) {
        return array_of(reduction.lift(vector_of(camps)));
      });

  const Record cycles(module, "sygno_fast._core.Cycles", {"offsets", "nodes", "amounts"});
  auto to_record = [cycles](const Cycles& found) {
    return cycles(array_of(found.offsets), array_of(found.members), array_of(found.amounts));
  };
  py::class_<CyclePacking>(module, "CyclePacking")
      .def(py::init([](const SignedGraph& graph, const Signs& camps, std::uint64_t seed) {
             Cancellation never;
             return std::make_unique<CyclePacking>(graph, vector_of(camps), seed, never);
           }),
           py::keep_alive<1, 2>())
      .def("set_camps",
           [](CyclePacking& packing, const Signs& camps) {
             Cancellation never;
             packing.set_camps(vector_of(camps), never);
           })
      .def(
          "advance",
          [](CyclePacking& packing, double work, double enough, int threads, double seconds) {
            return interruptible([&](auto& cancel) {
              return packing.advance(work, enough, threads, Deadline(seconds), cancel);
            });
          },
          py::arg("work"), py::kw_only(), py::arg("enough"), py::arg("threads"), py::arg("seconds"))
      .def_property_readonly("bound", &CyclePacking::bound)
      .def_property_readonly("rounds", &CyclePacking::rounds)
      .def("cycles", [=](const CyclePacking& packing) { return to_record(packing.cycles()); })
      .def("prices", [](const CyclePacking& packing) { return array_of(packing.prices()); });

  const Record split(module, "sygno_fast._core.Split", {"camps", "value", "lower_bound", "cycles"});
  module.def(
      "minimize_frustration",
      [=](const SignedGraph& graph, const SearchOptions& options, const std::optional<Signs>& start,
          bool exact, bool keeps_cycles) {
        const FrustrationOptions wanted{start ? vector_of(*start) : Camps(), exact, keeps_cycles};
        const Frustration found = interruptible(
            [&](auto& cancel) { return minimize_frustration(graph, options, wanted, cancel); });
        return split(array_of(found.camps), found.value, found.lower_bound,
                     to_record(found.cycles));
      },
      py::arg("graph"), py::arg("options"), py::kw_only(), py::arg("start") = py::none(),
      py::arg("exact") = false, py::arg("keeps_cycles") = false);
  module.def("lift_cycles", [=](const Reduction& reduction, const Integers& offsets,
                                const Integers& nodes, const Array<double>& amounts) {
    const Cycles given{vector_of(offsets), vector_of(nodes), vector_of(amounts)};
    return to_record(interruptible([&](auto& cancel) { return reduction.lift(given, cancel); }));
  });
  module.def("parity_unit", &parity_unit);
  module.def("larger_camps_first", [](const SignedGraph& graph, const Signs& given) {
    Camps camps = vector_of(given);
    put_larger_camps_first(graph, camps);
    return array_of(camps);
  });
}

void bind_spectral(py::module_& module) {
  using Reals = Array<double>;
  py::class_<Laplacian>(module, "Laplacian")
      .def(py::init([](const SignedGraph& graph, const Reals& diagonal, const Reals& scale,
                       double factor, bool preconditioned, int threads) {
             return Laplacian(graph, vector_of(diagonal), vector_of(scale), factor, preconditioned,
                              threads);
           }),
           py::arg("graph"), py::arg("diagonal"), py::arg("scale"), py::kw_only(),
           py::arg("factor"), py::arg("preconditioned"), py::arg("threads"), py::keep_alive<1, 2>())
      .def("apply",
           [](const Laplacian& laplacian, const Reals& vector) {
             Reals image(vector.size());
             interruptible([&, given = span_of(vector), first = image.mutable_data()](
                               auto& cancel) { laplacian.apply(given, first, cancel); });
             return image;
           })
      .def("shift_tree", &Laplacian::shift_tree)
      .def("eliminate",
           [](Laplacian& laplacian) {
             interruptible([&](auto& cancel) { laplacian.eliminate(cancel); });
           })
      .def("precondition",
           [](const Laplacian& laplacian, const Reals& given) {
             std::vector<double> vector = vector_of(given);
             interruptible([&](auto&) { laplacian.precondition(vector, 0); });
             return array_of(vector);
           })
      .def("approach_least_vector", [](const Laplacian& laplacian, const Reals& start,
                                       double relative, double absolute, int iterations) {
        return array_of(interruptible([&, vector = vector_of(start)](auto& cancel) {
          return approach_least_vector(laplacian, vector, relative, absolute, iterations, cancel);
        }));
      });
}

void bind_triads(py::module_& module) {
  module.def("count_triads", [](Node nodes, const Integers& sources, const Integers& targets,
                                const Array<double>& weights, int threads) {
    const ArcList arcs{nodes, span_of(sources), span_of(targets), span_of(weights)};
    return array_of(
        interruptible([&](auto& cancel) { return count_triads(arcs, threads, cancel); }));
  });
  module.def("count_closed_triads", [](Node nodes, const Integers& sources, const Integers& targets,
                                       const Array<double>& weights, const Integers& kind_of,
                                       std::size_t kinds, int threads) {
    const ArcList arcs{nodes, span_of(sources), span_of(targets), span_of(weights)};
    auto counts = new_matrix<std::int64_t>(nodes, kinds);
    interruptible([&, columns = span_of(kind_of), first = counts.mutable_data()](auto& cancel) {
      count_closed_triads(arcs, columns, kinds, threads, cancel, first);
    });
    return counts;
  });
}

}  // namespace

void bind_balance(py::module_& module) {
  bind_frustration(module);
  bind_spectral(module);
  bind_triads(module);
  module.def("count_triangles", [](const SignedGraph& graph, const std::string& simd, int threads) {
    auto counts = new_matrix<std::int64_t>(graph.nodes(), 4);
    interruptible([&, first = counts.mutable_data()](auto& cancel) {
      count_triangles(graph, simd_named(simd), threads, cancel, first);
    });
    return counts;
  });
}

}  // namespace sygno
