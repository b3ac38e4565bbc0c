#include <algorithm>

#include "bindings/arrays.hpp"
#include "nulls/degree_fit.hpp"
#include "nulls/sign_loops.hpp"

namespace sygno {
namespace {

void require_edges(Node nodes, std::span<const Node> ends, std::size_t edges) {
  require(nodes >= 0 && ends.size() == 2 * edges &&
              std::ranges::all_of(ends, [&](Node node) { return 0 <= node && node < nodes; }),
          "two nodes for each edge are needed");
}

}  // namespace

void bind_nulls(py::module_& module) {
  module.def("fit_negative_chances",
             [](Node nodes, const Integers& given_ends, const Array<std::uint8_t>& given_negative) {
               const auto ends = span_of(given_ends);
               const auto negative = span_of(given_negative);
               require_edges(nodes, ends, negative.size());
               const auto chances = interruptible([&](auto& cancel) {
                 return fit_negative_chances(nodes, ends, negative, cancel);
               });
               return chances ? std::optional(array_of(*chances)) : std::nullopt;
             });
  py::class_<SignLoops>(module, "SignLoops")
      .def(py::init(
          [](Node nodes, const Integers& given_ends, const Array<std::uint8_t>& given_negative) {
            const auto ends = span_of(given_ends);
            const auto negative = span_of(given_negative);
            require_edges(nodes, ends, negative.size());
            return interruptible([&](auto&) { return SignLoops(nodes, ends, negative); });
          }))
      .def("advance", [](SignLoops& chain, std::int64_t steps, std::int64_t enough_changes,
                         std::uint64_t seed) {
        return array_of(interruptible(
            [&](auto& cancel) { return chain.advance(steps, enough_changes, seed, cancel); }));
      });
}

}  // namespace sygno
