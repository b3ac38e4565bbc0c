// The only file that knows Python. It checks shapes, releases the GIL and calls the kernels.
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <limits>

#include "agreement/agreement.hpp"
#include "frustration/frustration.hpp"
#include "graph/combine.hpp"
#include "graph/structure.hpp"
#include "networks/threshold.hpp"
#include "plot/arcs.hpp"
#include "runtime/simd.hpp"
#include "tables/pivot.hpp"
#include "tables/text_encoder.hpp"

namespace py = pybind11;
using namespace pybind11::literals;
using namespace sygno;

namespace {

template <class T>
using Array = py::array_t<T, py::array::c_style>;
using Integers = Array<std::int32_t>;

void require(bool condition, const char* message) {
  if (!condition) throw std::invalid_argument(message);
}

template <class T>
std::span<const T> span_of(const Array<T>& array) {
  require(array.ndim() == 1, "a one-dimensional array is needed");
  return {array.data(), static_cast<std::size_t>(array.size())};
}

template <class T>
std::vector<T> vector_of(const Array<T>& array) {
  const auto values = span_of(array);
  return {values.begin(), values.end()};
}

template <class T>
Array<T> array_of(const std::vector<T>& values) {
  return Array<T>(static_cast<py::ssize_t>(values.size()), values.data());
}

template <class T>
Array<T> new_matrix(std::size_t rows, std::size_t columns) {
  constexpr std::size_t kLongest = std::numeric_limits<std::int32_t>::max();
  require(rows <= kLongest && columns <= kLongest, "the matrix is too large");
  return Array<T>({rows, columns});
}

// A getter for an array that shares the graph's memory and cannot be made writeable.
template <class T>
auto view_of(std::vector<T> SignedGraph::* member) {
  return [member](const py::object& self) {
    const std::vector<T>& values = self.cast<const SignedGraph&>().*member;
    Array<T> view(static_cast<py::ssize_t>(values.size()), values.data(), self);
    view.attr("setflags")("write"_a = false);
    return view;
  };
}

// Runs kernel(cancellation) without the GIL, taking it back now and then to look for Ctrl-C.
template <class Kernel>
auto interruptible(Kernel kernel) {
  Cancellation cancellation([] {
    py::gil_scoped_acquire held;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  });
  py::gil_scoped_release released;
  return kernel(cancellation);
}

SignedGraph make_graph(const Integers& offsets, const Integers& neighbors,
                       const Array<double>& weights) {
  SignedGraph graph{vector_of(offsets), vector_of(neighbors), vector_of(weights)};
  validate(graph);
  return graph;
}

PairCounts pair_counts(const Integers& agree, const Integers& shared) {
  for (const Integers* counts : {&agree, &shared}) {
    require(counts->ndim() == 2 && counts->shape(0) == agree.shape(0) &&
                counts->shape(1) == agree.shape(0),
            "two square matrices of one size are needed");
  }
  return {agree.data(), shared.data(), static_cast<std::size_t>(agree.shape(0))};
}

using Coded =
    std::pair<std::variant<Array<std::uint8_t>, Array<std::uint16_t>, Integers>, Integers>;

CodedColumn column(const Coded& coded) {
  return std::visit(
      [&](const auto& codes) { return CodedColumn{span_of(codes), span_of(coded.second)}; },
      coded.first);
}

void bind_tables(py::module_& module) {
  py::class_<TextEncoder>(module, "TextEncoder")
      .def(py::init())
      .def("encode",
           [](TextEncoder& encoder, const Integers& offsets, const Array<std::uint8_t>& bytes) {
             require(offsets.size() > 0, "offsets are needed");
             const TextCells cells{
                 span_of(offsets),
                 {reinterpret_cast<const char*>(bytes.data()), span_of(bytes).size()}};
             Integers codes(offsets.size() - 1);
             const std::size_t distinct = interruptible(
                 [&, first = codes.mutable_data()](auto&) { return encoder.encode(cells, first); });
             return py::make_tuple(codes, distinct);
           })
      .def("texts", [](TextEncoder& encoder) {
        py::list found;
        for (const std::string& text : encoder.texts()) found.append(py::bytes(text));
        return found;
      });

  module.def("single_values", [](const Coded& key, const Coded& detail, std::size_t keys) {
    return array_of(single_values(column(key), column(detail), keys));
  });

  module.def("pivot", [](const Coded& member, const Coded& rollcall, const Coded& cast,
                         std::size_t members, std::size_t rollcalls) {
    auto casts = new_matrix<std::uint8_t>(members, rollcalls);
    const std::array columns{column(member), column(rollcall), column(cast)};
    const PivotReport report = interruptible([&, cells = casts.mutable_data()](auto&) {
      return pivot(columns[0], columns[1], columns[2], members, rollcalls, cells);
    });
    return py::make_tuple(casts, report.repeats, report.conflict);
  });
}

void bind_votes(py::module_& module) {
  module.def("count_agreement", [](const Array<std::uint8_t>& casts, const Sides& sides,
                                   const std::string& simd, int threads) {
    require(casts.ndim() == 2, "a members x roll calls matrix is needed");
    require(casts.shape(1) <= std::numeric_limits<std::int32_t>::max(), "too many roll calls");
    const CastMatrix votes{casts.data(), static_cast<std::size_t>(casts.shape(0)),
                           static_cast<std::size_t>(casts.shape(1))};
    auto agree = new_matrix<std::int32_t>(votes.members, votes.members);
    auto shared = new_matrix<std::int32_t>(votes.members, votes.members);
    interruptible([&, first = agree.mutable_data(), second = shared.mutable_data()](auto& cancel) {
      count_agreement(votes, sides, simd, threads, cancel, first, second);
    });
    return py::make_tuple(agree, shared);
  });

  module.def("bin_shares", [](const Integers& agree, const Integers& shared,
                              const Integers& parties, std::size_t points) {
    py::list groups;
    for (const auto& group : bin_shares(pair_counts(agree, shared), span_of(parties), points)) {
      groups.append(py::make_tuple(array_of(group.mass), group.pairs, group.deviation));
    }
    return groups;
  });

  module.def("threshold_graph",
             [](const Integers& agree, const Integers& shared, double lower, double upper) {
               const PairCounts counts = pair_counts(agree, shared);
               py::gil_scoped_release released;
               return threshold_graph(counts, lower, upper);
             });
}

void bind_graph(py::module_& module) {
  py::class_<SignedGraph>(module, "SignedGraph")
      .def(py::init(&make_graph))
      .def_property_readonly("offsets", view_of(&SignedGraph::offsets))
      .def_property_readonly("neighbors", view_of(&SignedGraph::neighbors))
      .def_property_readonly("weights", view_of(&SignedGraph::weights))
      .def("__reduce__",
           [](const py::object& self) {
             return py::make_tuple(py::type::of(self),
                                   py::make_tuple(self.attr("offsets"), self.attr("neighbors"),
                                                  self.attr("weights")));
           })
      .def("components",
           [](const SignedGraph& graph) {
             const Components found = find_components(graph);
             return py::make_tuple(found.count, array_of(found.component), array_of(found.camps));
           })
      .def("subgraph",
           [](const SignedGraph& graph, const Integers& nodes) {
             std::vector<Node> places(graph.nodes(), -1);
             Node previous = -1, place = 0;
             for (const Node node : span_of(nodes)) {
               require(previous < node && node < graph.nodes(), "nodes in rising order are needed");
               places[previous = node] = place++;
             }
             return subgraph(graph, span_of(nodes), places);
           })
      .def("frustrated_weight",
           [](const SignedGraph& graph, const Array<std::int8_t>& camps) {
             return frustrated_weight(graph, vector_of(camps));
           })
      .def("absolute_degrees",
           [](const SignedGraph& graph) { return array_of(absolute_degrees(graph)); })
      .def("conflict_ceiling",
           [](const SignedGraph& graph, const Array<double>& degrees) {
             return conflict_ceiling(graph, span_of(degrees));
           })
      .def("count_contradictions",
           [](const SignedGraph& graph, const Integers& groups) {
             const Contradictions counts = count_contradictions(graph, span_of(groups));
             return py::make_tuple(array_of(counts.positive_across),
                                   array_of(counts.negative_within));
           })
      .def("minimize_frustration", [](const SignedGraph& graph, std::uint64_t seed,
                                      std::optional<double> time_limit, int threads) {
        const Frustration found = interruptible([&](auto& cancel) {
          return minimize_frustration(graph, seed, time_limit, threads, cancel);
        });
        return py::make_tuple(array_of(found.camps), found.value, found.lower_bound);
      });
}

void bind_combine(py::module_& module) {
  module.def("combine_edges", [](Node nodes, const Integers& sources, const Integers& targets,
                                 const Array<double>& weights, int rule) {
    require(rule >= 0 && rule <= static_cast<int>(Combine::kSign), "unknown rule");
    Combined found = combine_edges(nodes, span_of(sources), span_of(targets), span_of(weights),
                                   static_cast<Combine>(rule));
    return py::make_tuple(std::move(found.graph), array_of(found.loops), found.merged,
                          found.cancelled, found.disagreeing);
  });
}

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

}  // namespace

PYBIND11_MODULE(_core, module) {
  module.attr("version") = SYGNO_VERSION;
  module.attr("compiler") = SYGNO_COMPILER;
  module.def("simd_levels", &simd_levels);
  bind_graph(module);
  bind_combine(module);
  bind_tables(module);
  bind_votes(module);
  bind_plot(module);
}
