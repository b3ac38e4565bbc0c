#include "agreement/agreement.hpp"
#include "bindings/arrays.hpp"
#include "networks/threshold.hpp"

namespace sygno {
namespace {

PairCounts pair_counts(const Integers& agree, const Integers& shared) {
  for (const Integers* counts : {&agree, &shared}) {
    require(counts->ndim() == 2 && counts->shape(0) == agree.shape(0) &&
                counts->shape(1) == agree.shape(0),
            "two square matrices of one size are needed");
  }
  return {agree.data(), shared.data(), static_cast<std::size_t>(agree.shape(0))};
}

}  // namespace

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
      count_agreement(votes, sides, simd_named(simd), threads, cancel, first, second);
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

}  // namespace sygno
