// Each regression minimises its negative log posterior. It keeps its coefficients and the step that
// led to them. One move is a Newton step, which is halved if it raised the cost. The loop ends with
// a step so short that it needs no check.
#include "scaling/regressions.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <stdexcept>

#include "runtime/parallel.hpp"
#include "scaling/logit_sums.hpp"

namespace sygno {
namespace {

// A step that moves no logit by more than this changes no vote's weight by more than a factor of
// exp(1/2), which is under 2, and so it is sure to lower the cost.
constexpr double kShortStep = 0.5;
constexpr double kCostRounding = 1e-5;  // relative, of sums in single precision
constexpr double kNanosecondsPerVote = 0.5;

using Terms = std::array<double, kMostTerms>;
using Matrix = std::array<Terms, kMostTerms>;

std::size_t blocks_of(std::size_t units) { return (units + kLanes - 1) / kLanes; }

// Solves a positive definite system, of which the lower triangle is given, by elimination.
Terms solve(Matrix matrix, Terms right, int terms) {
  for (int p = 0; p < terms; ++p) {
    for (int row = p + 1; row < terms; ++row) {
      const double factor = matrix[row][p] / matrix[p][p];
      for (int q = p + 1; q <= row; ++q) matrix[row][q] -= factor * matrix[q][p];
      right[row] -= factor * right[p];
    }
  }
  for (int p = terms - 1; p >= 0; --p) {
    for (int row = p + 1; row < terms; ++row) right[p] -= matrix[row][p] * right[row];
    right[p] /= matrix[p][p];
  }
  return right;
}

// The posterior of one regression around its coefficients.
struct Local {
  double log_likelihood = 0, mistakes = 0;
  Terms gradient{};
  Matrix information{};
};

struct Search {
  Terms coefficients{}, step{};
  double cost = std::numeric_limits<double>::infinity();  // before the step
  bool done = true;
};

class Fitter {
 public:
  Fitter(const PackedVotes& votes, const Regressions& model, RegressionFits fits, Simd simd)
      : votes_(votes),
        model_(model),
        fits_(fits),
        sum_(SYGNO_KERNEL_AT(simd, logit_sums)),
        terms_(model.terms) {
    predictors_.reserve(votes.cases * (terms_ + 1));
    for (std::size_t row = 0; row < votes.cases; ++row) {
      predictors_.push_back(static_cast<float>(model.offsets[row]));
      for (int p = 0; p < terms_; ++p) {
        const double value = model.predictors[row * terms_ + p];
        predictors_.push_back(static_cast<float>(value));
        largest_[p] = std::max(largest_[p], std::abs(value));
      }
    }
  }

  void fit(std::size_t block) const {
    const std::size_t first = block * kLanes;
    const std::size_t lanes = std::min<std::size_t>(kLanes, votes_.units - first);
    std::array<Search, kLanes> searches;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      std::copy_n(fits_.coefficients + (first + lane) * terms_, terms_,
                  searches[lane].coefficients.begin());
      searches[lane].done = false;
    }
    for (int steps = 0; !std::ranges::all_of(searches, &Search::done); ++steps) {
      const auto locals = measure(block, searches);
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        if (searches[lane].done) continue;
        move(first + lane, searches[lane], locals[lane], steps >= model_.most_steps);
      }
    }
  }

 private:
  std::array<Local, kLanes> measure(std::size_t block,
                                    const std::array<Search, kLanes>& searches) const {
    float coefficients[kMostTerms][kLanes];
    for (int p = 0; p < terms_; ++p) {
      for (int lane = 0; lane < kLanes; ++lane) {
        coefficients[p][lane] = static_cast<float>(searches[lane].coefficients[p]);
      }
    }
    std::array<Local, kLanes> locals;
    for (std::size_t first = 0; first < votes_.cases; first += kMostVotesAtOnce) {
      LogitSums sums;
      sum_({terms_, std::min(kMostVotesAtOnce, votes_.cases - first),
            &votes_.words[block * votes_.cases + first], &predictors_[first * (terms_ + 1)],
            coefficients},
           sums);
      for (int lane = 0; lane < kLanes; ++lane) {
        if (searches[lane].done) continue;
        Local& local = locals[lane];
        local.log_likelihood -= sums.shortfall[lane] + std::log(double{sums.product[lane]});
        local.mistakes += sums.mistakes[lane];
        for (int p = 0; p < terms_; ++p) {
          local.gradient[p] += sums.gradient[p][lane];
          for (int q = 0; q <= p; ++q) local.information[p][q] += sums.information[p][q][lane];
        }
      }
    }
    return locals;
  }

  void move(std::size_t unit, Search& search, Local local, bool out_of_steps) const {
    double cost = -local.log_likelihood;
    for (int p = 0; p < terms_; ++p) {
      cost += model_.precision * search.coefficients[p] * search.coefficients[p] / 2;
      local.gradient[p] -= model_.precision * search.coefficients[p];
      local.information[p][p] += model_.precision;
    }
    if (out_of_steps) return finish(unit, search, local, cost);
    if (cost > search.cost * (1 + kCostRounding)) {
      for (int p = 0; p < terms_; ++p) search.coefficients[p] -= search.step[p] /= 2;
      return;
    }
    search.cost = cost;
    search.step = solve(local.information, local.gradient, terms_);
    double reach = 0, gain = 0;
    for (int p = 0; p < terms_; ++p) {
      search.coefficients[p] += search.step[p];
      reach += std::abs(search.step[p]) * largest_[p];
      gain += search.step[p] * local.gradient[p] / 2;
    }
    if (reach <= kShortStep) finish(unit, search, local, cost - gain);
  }

  void finish(std::size_t unit, Search& search, const Local& local, double cost) const {
    search.done = true;
    fits_.cost[unit] = cost;
    fits_.log_likelihood[unit] = local.log_likelihood;
    fits_.mistakes[unit] = local.mistakes;
    for (int p = 0; p < terms_; ++p) {
      fits_.coefficients[unit * terms_ + p] = search.coefficients[p];
      for (int q = 0; q < terms_; ++q) {
        fits_.information[(unit * terms_ + p) * terms_ + q] =
            local.information[std::max(p, q)][std::min(p, q)];
      }
    }
  }

  const PackedVotes& votes_;
  const Regressions& model_;
  RegressionFits fits_;
  void (*sum_)(const LogitRun&, LogitSums&);
  int terms_;
  std::vector<float> predictors_;
  Terms largest_{};  // the size of each term's largest predictor
};

}  // namespace

ResponseTable pack_responses(CastMatrix votes, const Sides& sides,
                             std::span<const std::int32_t> columns, int threads,
                             Cancellation& cancellation) {
  for (const std::int32_t column : columns) {
    if (column < 0 || static_cast<std::size_t>(column) >= votes.rollcalls) {
      throw std::invalid_argument("a column is out of range");
    }
  }
  std::array<std::uint32_t, std::tuple_size_v<Sides>> bits{};
  for (std::size_t cast = 0; cast < bits.size(); ++cast) {
    if (sides[cast] != 0) bits[cast] = sides[cast] > 0 ? 1u : 1u << kLanes;
  }
  const std::size_t members = votes.members, rollcalls = columns.size();
  ResponseTable table{
      {members, rollcalls, std::vector<std::uint32_t>(blocks_of(members) * rollcalls)},
      {rollcalls, members, std::vector<std::uint32_t>(blocks_of(rollcalls) * members)}};
  threads = threads_for(static_cast<double>(members * rollcalls), threads);
  parallel_for(blocks_of(members), threads, cancellation, [&](std::size_t block) {
    std::uint32_t* of_members = table.members.words.data() + block * rollcalls;
    const std::size_t last_member = std::min(members, (block + 1) * kLanes);
    for (std::size_t member = block * kLanes; member < last_member; ++member) {
      const std::uint8_t* casts = votes.casts + member * votes.rollcalls;
      for (std::size_t first = 0; first < rollcalls; first += kLanes) {
        std::uint32_t word = 0;
        for (std::size_t place = std::min(rollcalls, first + kLanes); place-- > first;) {
          const std::uint32_t vote = bits[casts[columns[place]] % bits.size()];
          of_members[place] |= vote << member % kLanes;
          word = word << 1 | vote;
        }
        table.rollcalls.words[first / kLanes * members + member] = word;
      }
    }
  });
  return table;
}

void fit_regressions(const PackedVotes& votes, const Regressions& model, RegressionFits fits,
                     Simd simd, int threads, Cancellation& cancellation) {
  if (model.terms < 1 || model.terms > kMostTerms) {
    throw std::invalid_argument("a regression has from one to four terms");
  }
  const Fitter fitter(votes, model, fits, simd);
  threads = threads_for(kNanosecondsPerVote * votes.units * votes.cases, threads);
  parallel_for(blocks_of(votes.units), threads, cancellation,
               [&](std::size_t block) { fitter.fit(block); });
}

}  // namespace sygno
