#include "agreement/ballots.hpp"
#include "bindings/arrays.hpp"
#include "bindings/record.hpp"
#include "networks/networks.hpp"
#include "scaling/regressions.hpp"

namespace sygno {
namespace {

auto matrix_of(std::unique_ptr<std::int32_t[]> PairCounts::* member) {
  return [member](const py::object& self) {
    const auto& counts = self.cast<const PairCounts&>();
    return view_into(self, (counts.*member).get(), {counts.members, counts.members});
  };
}

CastMatrix cast_matrix(const Array<std::uint8_t>& casts) {
  constexpr py::ssize_t kMost = std::numeric_limits<std::int32_t>::max();
  require(casts.ndim() == 2, "a members x roll calls matrix is needed");
  require(casts.shape(0) <= kMost && casts.shape(1) <= kMost, "the matrix is too large");
  return {casts.data(), static_cast<std::size_t>(casts.shape(0)),
          static_cast<std::size_t>(casts.shape(1))};
}

template <class Real>
SignedGraph graph_of_products(const Array<Real>& products, double least_weight) {
  require(products.ndim() == 2 && products.shape(0) == products.shape(1),
          "a square matrix is needed");
  const std::size_t members = products.shape(0);
  return interruptible(
      [&](auto& cancel) { return cosine_graph(products.data(), members, least_weight, cancel); });
}

void bind_ballots(py::module_& module) {
  const Record tally(module, "sygno_fast._core.Tally", {"yeas", "nays"});
  py::class_<Ballots>(module, "Ballots")
      .def(py::init(
          [](const Array<std::uint8_t>& casts, const Sides& sides, const Integers& columns) {
            const CastMatrix votes = cast_matrix(casts);
            return interruptible(
                [&, chosen = span_of(columns)](auto&) { return Ballots(votes, sides, chosen); });
          }))
      .def("score_members",
           [](const Ballots& ballots, const Array<double>& on_yea, const Array<double>& on_nay) {
             Array<double> scores(ballots.members());
             interruptible(
                 [&, yea = span_of(on_yea), nay = span_of(on_nay),
                  out = scores.mutable_data()](auto&) { ballots.score_members(yea, nay, out); });
             return scores;
           })
      .def("tally", [tally](const Ballots& ballots, const Integers& groups, std::size_t n_groups,
                            const Array<double>& weights) {
        auto yeas = new_matrix<double>(n_groups, ballots.rollcalls());
        auto nays = new_matrix<double>(n_groups, ballots.rollcalls());
        interruptible([&, group = span_of(groups), weight = span_of(weights),
                       yea = yeas.mutable_data(), nay = nays.mutable_data()](auto&) {
          ballots.tally(group, n_groups, weight, yea, nay);
        });
        return tally(yeas, nays);
      });
}

void bind_responses(py::module_& module) {
  const Record record(module, "sygno_fast._core.RegressionFits",
                      {"coefficients", "cost", "log_likelihood", "mistakes", "information"});
  const auto fit = [&](PackedVotes ResponseTable::* side) {
    return [record, side](const ResponseTable& table, const Array<double>& start,
                          const Array<double>& offsets, const Array<double>& predictors,
                          double precision, int most_steps, const std::string& simd, int threads) {
      const PackedVotes& votes = table.*side;
      const py::ssize_t units = votes.units, cases = votes.cases;
      require(start.ndim() == 2 && start.shape(0) == units, "a start for each unit is needed");
      const py::ssize_t terms = start.shape(1);
      require(span_of(offsets).size() == votes.cases && predictors.ndim() == 2 &&
                  predictors.shape(0) == cases && predictors.shape(1) == terms,
              "an offset and predictors for each case are needed");
      Array<double> coefficients({units, terms}, start.data()), information({units, terms, terms});
      Array<double> cost(units), log_likelihood(units), mistakes(units);
      const Regressions model{static_cast<int>(terms), offsets.data(), predictors.data(), precision,
                              most_steps};
      const RegressionFits fits{coefficients.mutable_data(), cost.mutable_data(),
                                log_likelihood.mutable_data(), mistakes.mutable_data(),
                                information.mutable_data()};
      interruptible([&](auto& cancel) {
        fit_regressions(votes, model, fits, simd_named(simd), threads, cancel);
      });
      return record(coefficients, cost, log_likelihood, mistakes, information);
    };
  };
  py::class_<ResponseTable>(module, "ResponseTable")
      .def(py::init([](const Array<std::uint8_t>& casts, const Sides& sides,
                       const Integers& columns, int threads) {
        const CastMatrix votes = cast_matrix(casts);
        return interruptible([&, chosen = span_of(columns)](auto& cancel) {
          return pack_responses(votes, sides, chosen, threads, cancel);
        });
      }))
      .def("fit_members", fit(&ResponseTable::members))
      .def("fit_rollcalls", fit(&ResponseTable::rollcalls));
}

void bind_packed_sides(py::module_& module) {
  py::class_<PackedSides>(module, "PackedSides")
      .def(py::init([](const Array<std::uint8_t>& casts, const Sides& sides,
                       const std::string& simd, int threads) {
        const CastMatrix votes = cast_matrix(casts);
        return interruptible([&](auto& cancel) {
          return PackedSides(votes, sides, simd_named(simd), threads, cancel);
        });
      }))
      .def("count_shared",
           [](const PackedSides& packed, std::size_t first, std::size_t last) {
             require(first <= last && last <= packed.members(), "a range of members is needed");
             auto shared = new_matrix<std::int32_t>(last - first, packed.members() - first);
             interruptible([&, out = shared.mutable_data()](auto& cancel) {
               packed.count_shared(first, last, out, cancel);
             });
             return shared;
           })
      .def(
          "agreement_graph",
          [](const PackedSides& voting, const PackedSides* other, double score, bool less_voting,
             const PackedSides* divisor, std::int32_t rollcalls, double least_weight, int threads) {
            const Scoring scoring{other, score, less_voting, divisor, rollcalls, least_weight};
            return interruptible(
                [&](auto& cancel) { return agreement_graph(voting, scoring, threads, cancel); });
          },
          py::kw_only(), py::arg("other"), py::arg("score"), py::arg("less_voting"),
          py::arg("divisor"), py::arg("rollcalls"), py::arg("least_weight"), py::arg("threads"));
}

}  // namespace

void bind_votes(py::module_& module) {
  bind_ballots(module);
  bind_responses(module);
  bind_packed_sides(module);
  // Importing SciPy for this would take longer than most backbones do.
  module.def("normal_cdf",
             py::vectorize([](double z) { return std::erfc(-z / std::sqrt(2.0)) / 2; }));
  module.def("cosine_graph", &graph_of_products<double>);
  module.def("cosine_graph", &graph_of_products<float>);
  const Record binned(module, "sygno_fast._core.BinnedShares", {"mass", "n_pairs", "deviation"});
  const Record by_party(module, "sygno_fast._core.PartyShares", {"same", "cross"});
  py::class_<PairCounts>(module, "PairCounts")
      .def(py::init([](const Array<std::uint8_t>& casts, const Sides& sides,
                       const std::string& simd, int threads) {
        const CastMatrix votes = cast_matrix(casts);
        return interruptible([&](auto& cancel) {
          return count_agreement(votes, sides, simd_named(simd), threads, cancel);
        });
      }))
      .def_property_readonly("agree", matrix_of(&PairCounts::agree))
      .def_property_readonly("shared", matrix_of(&PairCounts::shared))
      .def("bin_shares",
           [binned, by_party](const PairCounts& counts, const Integers& parties,
                              std::size_t points) {
             const auto groups = interruptible([&, of_members = span_of(parties)](auto& cancel) {
               return bin_shares(counts, of_members, points, cancel);
             });
             const auto record_of = [&](const BinnedShares& group) {
               return binned(array_of(group.mass), group.pairs, group.deviation);
             };
             return by_party(record_of(groups[0]), record_of(groups[1]));
           })
      .def("threshold_graph", [](const PairCounts& counts, double lower, double upper) {
        return interruptible(
            [&](auto& cancel) { return threshold_graph(counts, lower, upper, cancel); });
      });
}

}  // namespace sygno
