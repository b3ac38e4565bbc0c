// The round scheduler, for any policy of episodes. In a round, tasks run episodes side by side from
// the best partition so far. Then the best of their results is kept, and the bound takes its turn.
//
// A timed search runs the same rounds as one with the default budget and then goes on, so that more
// time never gives a worse value or bound.
#pragma once

#include <ranges>

#include "clustering/dense_bound.hpp"
#include "clustering/episodes.hpp"
#include "frustration/cycle_packing.hpp"
#include "runtime/parallel.hpp"

namespace sygno {

template <class Policy>
class Rounds {
 public:
  Rounds(Problem& problem, Found start, const Deadline& deadline, Cancellation& cancellation)
      : problem_(problem),
        options_(problem.options),
        deadline_(deadline),
        cancellation_(cancellation),
        policy_(problem),
        best_(std::move(start)) {}

  Found run() {
    const double budget = options_.effort * Policy::kBudget *
                          std::clamp(tuning::kBudgetPerArc * problem_.graph.arcs() +
                                         tuning::kBudgetPerNode * problem_.graph.nodes(),
                                     Policy::kLeastBudget, tuning::kMostBudget);
    run_budgeted_rounds(budget);
    finish_proof(tuning::kCloseBoundShare * (budget - searched_));
    past_budget_ = true;
    while (options_.time_limit && !finished()) {
      const double longest = tuning::kLongestRoundShare * *options_.time_limit / seconds_per_work_;
      run_round(options_.threads, std::min(tuning::kRoundGrowth * task_work_, longest), seconds());
      raise_bound(tuning::kLateBoundShare, false);
    }
    Task task = new_task(tasks_begun_, seconds());
    policy_.tidy(best_, task);
    return std::move(best_);
  }

 private:
  void run_budgeted_rounds(double budget) {
    if (problem_.is_enough(best_.value)) return;
    const double brief = std::max(policy_.brief_work(), tuning::kLeastBriefWork) * options_.effort;
    const bool small = tuning::kBriefTasks * brief < tuning::kMostBriefShare * budget;
    if (small && Policy::kConfirms) {
      run_round(tuning::kBriefTasks, brief, seconds());
      raise_bound(tuning::kCloseBoundShare, is_over(budget));
      while (may_turn_out_easy(budget)) {
        const double rest = options_.effort * tuning::kLeastBudget - searched_;
        const double each = rest / tuning::kBriefTasks / (1 - tuning::kLeastEpisodeShare);
        const double least = (best_.confirmations < 2 ? tuning::kRoundGrowth : 1) * task_work_;
        run_round(tuning::kBriefTasks, std::max(least, each), seconds());
        raise_bound(tuning::kCloseBoundShare, is_over(budget));
      }
      if (is_over(budget) || finished()) return;
    }
    const std::size_t tasks = small ? Policy::kTasks : tuning::kLeastTasks;
    for (int left = count_rounds(budget / (tasks * brief)); left > 0; --left) {
      const double rest = (budget - searched_) / tasks;
      // This is the first term of a geometric series that sums to the rest of the budget.
      const double share = (tuning::kRoundGrowth - 1) / (std::pow(tuning::kRoundGrowth, left) - 1);
      const bool is_trial = options_.stop_at && seconds_for(tasks, share * rest) <
                                                    tuning::kTrialShareOfTime * seconds_left();
      if (!is_trial && seconds_for(tasks, rest) > seconds_left()) return run_last_round();
      run_round(tasks, share * rest, seconds());
      const bool last = left == 1 || is_over(budget);
      raise_bound(tuning::kCloseBoundShare, last);
      if (last || finished()) return;
    }
  }

  // Long rounds give the best value in the end, but one that starts from brief rounds reaches
  // `stop_at` soonest.
  int count_rounds(double brief_rounds_in_budget) const {
    if (!options_.stop_at) return tuning::kRounds;
    const double doublings = std::log(brief_rounds_in_budget) / std::log(tuning::kRoundGrowth);
    return std::max(tuning::kRounds, static_cast<int>(doublings));
  }

  // Each thread gives one task all of the time left, apart from the bound's share.
  void run_last_round() {
    const double seconds =
        seconds_left() / (1 + (bound_is_promising() ? tuning::kCloseBoundShare : 0));
    run_round(options_.threads, tuning::kPaceMargin * std::max(seconds, 0.0) / seconds_per_work_,
              deadline_.elapsed() + seconds);
    raise_bound(tuning::kCloseBoundShare, true);
  }

  // The budget is spent, or the graph has turned out to be easy.
  bool is_over(double budget) const {
    if (searched_ >= budget) return true;
    return best_.confirmations >= options_.effort * tuning::kConfirmations &&
           searched_ >= options_.effort * tuning::kLeastBudget;
  }

  // Whether a few more brief episodes may end the search. Clear groups in a dense graph yield to
  // coolings far below the budget, so these are tried even before any agree. The packing of cycles
  // gets a share of the rounds' work, so a promising one needs the long rounds, unless the graph is
  // dense and its weights are whole.
  bool may_turn_out_easy(double budget) const {
    if (is_over(budget) || finished()) return false;
    if (best_.confirmations < 2) return is_dense_ && searched_ < tuning::kMostTrialShare * budget;
    const bool needs_long_rounds =
        bound_is_promising() && !triangles_suffice() && !(is_dense_ && options_.unit > 0);
    return !needs_long_rounds && searched_ < tuning::kMostBriefShare * budget;
  }

  double seconds_left() const { return seconds() - deadline_.elapsed(); }
  double seconds_for(std::size_t tasks, double work) const {
    return std::ceil(1.0 * tasks / options_.threads) * work * seconds_per_work_;
  }
  bool finished() const { return deadline_.passed() || problem_.is_enough(best_.value); }
  double seconds() const {
    return options_.time_limit.value_or(std::numeric_limits<double>::infinity());
  }

  Task new_task(std::uint64_t number, double end) const {
    return {Random(options_.seed, number),
            Meter(deadline_, end, cancellation_),
            {best_.labels, best_.value, 0, best_.origin},
            number,
            rounds_done_};
  }

  // Tasks stop at `end` on the clock. Those after the first whose result is enough are skipped, or
  // ignored if they have begun, so that the thread count cannot change the answer.
  void run_round(std::size_t tasks, double work, double end) {
    std::vector<Found> found(tasks);
    std::vector<double> worked(tasks), took(tasks);
    std::atomic<std::size_t> last_needed = tasks;
    const int threads = threads_for(tuning::kNanosecondsPerWork * work * tasks, options_.threads);
    parallel_for(tasks, threads, cancellation_, [&](std::size_t i) {
      if (i > 0 && (deadline_.passed() || i > last_needed)) return;
      const double began = deadline_.elapsed();
      Task task = new_task(tasks_begun_ + i, end);
      run_task(task, work);
      if (problem_.is_enough(task.best.value)) last_needed = i;
      found[i] = std::move(task.best);
      worked[i] = task.meter.work();
      took[i] = deadline_.elapsed() - began;
    });
    tasks_begun_ += tasks;
    ++rounds_done_;
    task_work_ = work;
    round_work_ = std::accumulate(worked.begin(), worked.end(), 0.0);
    searched_ += round_work_;
    seconds_per_work_ = std::accumulate(took.begin(), took.end(), 0.0) / (round_work_ + 1);
    for (Found& result : found) {
      best_.absorb(std::move(result), problem_.rounding);
      if (problem_.is_enough(best_.value)) break;
    }
  }

  void run_task(Task& task, double work) const {
    do {
      task.best.absorb(policy_.run_episode(task, work - task.meter.work()), problem_.rounding);
    } while (task.meter.work() < (1 - tuning::kLeastEpisodeShare) * work && !task.meter.expired() &&
             !problem_.is_enough(task.best.value));
  }

  // Packs cycles with one negative edge each, for a share of the last round's work. Setting that up
  // is costly, so it waits until the search has done enough work, or is about to end.
  void raise_bound(double close_share, bool ending) {
    if (rounds_done_ == 1 && wants_bound() && is_dense_ && !finished())
      problem_.bound = pack_dense_triangles(problem_.graph, deadline_, cancellation_);
    const double share = bound_is_promising() ? close_share : tuning::kBoundShare;
    const bool due = packing_ || ending || share * searched_ >= bound_setup_;
    if (wants_bound() && !triangles_suffice() && due && !finished()) {
      double work = share * round_work_;
      if (!packing_) {
        packing_.emplace(problem_.graph, Camps(problem_.graph.nodes(), 1), options_.seed,
                         cancellation_);
        work += bound_setup_;
      }
      if (ending) work = std::max(work, options_.effort * tuning::kLeastBoundWork);
      pack_cycles(work);
    }
    options_.report(best_.value, round_bound(problem_.bound, best_.value, options_.unit));
  }

  // A search that ends early leaves some of the bound's share unspent. A promising bound
  // gets it in slices, for as long as they close the gap.
  void finish_proof(double spare_work) {
    double widest_gap = best_.value;
    while (packing_ && bound_is_promising() && spare_work > 0 && !finished()) {
      const double gap = best_.value - packing_->bound();
      if (gap > widest_gap) return;
      const double done = tuning::kWorkPerPackingVisit * packing_->work_done();
      const double work = std::min(tuning::kProofSliceGrowth * done, spare_work);
      pack_cycles(work);
      spare_work -= work;
      widest_gap = (1 - tuning::kLeastClosing) * gap;
    }
  }

  void pack_cycles(double work) {
    const double packed = packing_->advance(work / tuning::kWorkPerPackingVisit,
                                            proving_bound(best_.value, options_.unit),
                                            options_.threads, deadline_, cancellation_);
    problem_.bound = std::max(problem_.bound, packed);
  }

  // On a large dense graph, longer cycles would take more than the default budget to catch up with
  // the triangles. They are packed only if those found little or nearly a proof, or if time allows.
  bool triangles_suffice() const {
    const double gap = (best_.value - problem_.bound) / best_.value;
    return !packing_ && !past_budget_ && bound_setup_ > options_.effort * tuning::kFreeBoundSetup &&
           tuning::kNearProof < gap && gap < tuning::kWidestTriangleGap;
  }

  bool wants_bound() const { return Policy::kPacksCycles && !options_.stop_at; }

  // Before the first round, the value is not known, and the bound is given the benefit of the
  // doubt.
  bool bound_is_promising() const {
    return wants_bound() &&
           (best_.labels.empty() || best_.value < tuning::kSmallPart * problem_.total_weight ||
            best_.value - problem_.bound < tuning::kSmallPart * best_.value);
  }

  Problem& problem_;
  const SearchOptions& options_;
  const Deadline& deadline_;
  Cancellation& cancellation_;
  const Policy policy_;
  const bool is_dense_ = tuning::is_dense(problem_.graph);
  const double bound_setup_ = tuning::kBoundSetupSweeps * tuning::sweep_work(problem_.graph);
  Found best_;
  std::optional<CyclePacking> packing_;

  std::uint64_t tasks_begun_ = 0;
  int rounds_done_ = 0;
  bool past_budget_ = false;
  double searched_ = 0;                    // the work of all rounds
  double round_work_ = 0, task_work_ = 0;  // of the last one
  double seconds_per_work_ = tuning::kNanosecondsPerWork * 1e-9;
};

}  // namespace sygno
