#include "bindings/arrays.hpp"
#include "bindings/record.hpp"
#include "graph/arc_rows.hpp"
#include "graph/combine.hpp"
#include "graph/dense.hpp"
#include "graph/heavy_clusters.hpp"
#include "graph/structure.hpp"

namespace sygno {
namespace {

template <class T>
auto view_of(std::vector<T> SignedGraph::* member) {
  return [member](const py::object& self) {
    const std::vector<T>& values = self.cast<const SignedGraph&>().*member;
    return view_into(self, values.data(), {values.size()});
  };
}

SignedGraph make_graph(const Integers& offsets, const Integers& neighbors,
                       const Array<double>& weights) {
  SignedGraph graph{vector_of(offsets), vector_of(neighbors), vector_of(weights)};
  validate(graph);
  return graph;
}

SignedGraph graph_of_matrix(const Array<double>& matrix) {
  require(matrix.ndim() == 2 && matrix.shape(0) == matrix.shape(1), "a square matrix is needed");
  const std::size_t nodes = matrix.shape(0);
  const double* entries = matrix.data();
  return interruptible([&](auto& cancel) {
    const auto arcs =
        std::count_if(entries, entries + nodes * nodes, [](double w) { return w != 0; });
    SignedGraph graph = graph_of_rows(nodes, arcs, cancel, [&](std::size_t u, double* row) {
      std::copy_n(entries + u * nodes, nodes, row);
    });
    validate(graph);
    return graph;
  });
}

Combine rule_of(int number) {
  require(number >= 0 && number <= static_cast<int>(Combine::kSign), "unknown rule");
  return static_cast<Combine>(number);
}

}  // namespace

void bind_graph(py::module_& module) {
  const Record components(module, "sygno_fast._core.Components",
                          {"n_components", "labels", "camps"});
  const Record contradictions(module, "sygno_fast._core.Contradictions",
                              {"positive_across", "negative_within"});
  const Record combined(module, "sygno_fast._core.CombinedEdges",
                        {"graph", "loops", "n_merged", "n_cancelled", "disagreeing"});
  const Record combined_arcs(
      module, "sygno_fast._core.CombinedArcs",
      {"offsets", "targets", "weights", "n_loops", "n_merged", "n_cancelled", "disagreeing"});
  py::class_<SignedGraph>(module, "SignedGraph")
      .def(py::init(&make_graph))
      .def(py::init(&graph_of_matrix))
      .def_property_readonly("arcs", &SignedGraph::arcs)
      .def("to_matrix",
           [](const SignedGraph& graph) {
             auto matrix = new_matrix<double>(graph.nodes(), graph.nodes());
             interruptible([&, first = matrix.mutable_data(), size = matrix.size()](auto& cancel) {
               // Touching a large matrix's memory for the first time can take seconds.
               constexpr py::ssize_t kEntriesAtOnce = 1 << 20;
               for (py::ssize_t done = 0; done < size; done += kEntriesAtOnce) {
                 cancel.check();
                 std::fill_n(first + done, std::min(kEntriesAtOnce, size - done), 0.0);
               }
               write_matrix(graph, first, std::identity());
             });
             return matrix;
           })
      .def("group_weights",
           [](const SignedGraph& graph, const Integers& groups, Node count) {
             require(count >= 0, "the number of groups is needed");
             auto sums = new_matrix<double>(count, 4);
             sum_group_weights(graph, span_of(groups), count, sums.mutable_data());
             return sums;
           })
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
           [components](const SignedGraph& graph) {
             const Components found = find_components(graph);
             return components(found.count, array_of(found.component), array_of(found.camps));
           })
      .def("component_labels",
           [](const SignedGraph& graph) { return array_of(label_components(graph)); })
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
      .def("with_signs",
           [](const SignedGraph& graph, const Array<std::uint8_t>& negative) {
             return interruptible(
                 [&, signs = span_of(negative)](auto&) { return with_signs(graph, signs); });
           })
      .def("frustrated_weight",
           [](const SignedGraph& graph, const Array<std::int8_t>& camps) {
             return frustrated_weight(graph, vector_of(camps));
           })
      .def("satisfies",
           [](const SignedGraph& graph, const Array<std::int8_t>& camps) {
             return satisfies(graph, vector_of(camps));
           })
      .def("is_balanced", &is_balanced)
      .def("weight_unit", &weight_unit)
      .def("has_many_scales", &has_many_scales)
      .def("absolute_degrees",
           [](const SignedGraph& graph) { return array_of(absolute_degrees(graph)); })
      .def("conflict_ceiling",
           [](const SignedGraph& graph, const Array<double>& degrees) {
             return conflict_ceiling(graph, span_of(degrees));
           })
      .def("count_contradictions", [contradictions](const SignedGraph& graph,
                                                    const Integers& groups) {
        const Contradictions counts = count_contradictions(graph, span_of(groups));
        return contradictions(array_of(counts.positive_across), array_of(counts.negative_within));
      });

  module.def("copy_tidy_rows",
             [](const Integers& offsets, const Integers& given_targets,
                const Array<double>& given_weights) -> py::object {
               const ArcRows rows{span_of(offsets), span_of(given_targets), span_of(given_weights)};
               Integers targets(given_targets.size());
               Array<double> weights(given_weights.size());
               if (!copy_if_tidy(rows, targets.mutable_data(), weights.mutable_data()))
                 return py::none();
               return py::make_tuple(Integers(offsets.size(), offsets.data()), targets, weights);
             });
  module.def("combine_arcs",
             [combined_arcs](Node nodes, const Integers& sources, const Integers& targets,
                             const Array<double>& weights, int rule) {
               const auto tails = span_of(sources), heads = span_of(targets);
               auto owned = interruptible([&, values = span_of(weights)](auto& cancel) {
                 return std::make_unique<CombinedArcs>(
                     combine_arcs(nodes, tails, heads, values, rule_of(rule), cancel));
               });
               const py::capsule owner(owned.get(),
                                       [](void* arcs) { delete static_cast<CombinedArcs*>(arcs); });
               const CombinedArcs& found = *owned.release();
               const auto view = [&](const auto& values) {
                 return view_into(owner, values.data(), {values.size()});
               };
               return combined_arcs(view(found.offsets), view(found.targets), view(found.weights),
                                    found.loops, found.merged, found.cancelled, found.disagreeing);
             });
  const auto as_record = [combined](Combined& found) {
    return combined(std::move(found.graph), array_of(found.loops), found.merged, found.cancelled,
                    found.disagreeing);
  };
  module.def("combine_edges",
             [as_record](Node nodes, const Integers& sources, const Integers& targets,
                         const Array<double>& weights, int rule) {
               const auto first = span_of(sources), second = span_of(targets);
               Combined found = interruptible([&, values = span_of(weights)](auto& cancel) {
                 return combine_edges(nodes, first, second, values, rule_of(rule), cancel);
               });
               return as_record(found);
             });
  module.def("fold_arcs", [as_record](const Integers& offsets, const Integers& targets,
                                      const Array<double>& weights, int rule) {
    FoldedArcs found =
        fold_arcs({span_of(offsets), span_of(targets), span_of(weights)}, rule_of(rule));
    return py::make_tuple(as_record(found), array_of(found.opposed_sources),
                          array_of(found.opposed_targets), array_of(found.opposed_costs));
  });
}

}  // namespace sygno
