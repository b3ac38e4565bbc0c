// An episode takes one partition from a start to a local optimum. CC and SRCC have a policy each,
// which puts the same steps in the order that suits its objective.
#pragma once

#include "clustering/clustering.hpp"
#include "clustering/dense_annealer.hpp"
#include "clustering/local_search.hpp"
#include "clustering/multilevel.hpp"
#include "frustration/annealing.hpp"
#include "graph/heavy_clusters.hpp"

namespace sygno {

inline Labels labels_of(const Camps& camps) {
  Labels labels(camps.size());
  std::ranges::transform(camps, labels.begin(), [](std::int8_t camp) { return camp < 0; });
  return labels;
}

// On a large sparse graph, a greedy start freezes into many small groups before a few large ones
// can form. Two camps find those where the graph is nearly balanced, and a few groups where it is
// noise.
enum class Start { kGreedy, kTwoCamps, kFewGroups };

struct Found {
  Labels labels;  // empty until something has been found
  double value = std::numeric_limits<double>::infinity();
  int confirmations = 0;  // how many episodes came to this value on their own, from a fresh start
  std::optional<Start> origin = {};  // of the last fresh episode that was the best on its own
  double blur = 0;  // values that differ by less than this share confirm one another

  // Takes the other partition unless it is worse.
  void absorb(Found other, double rounding) {
    if (other.labels.empty()) return;
    blur = std::max(blur, other.blur);
    const double margin = std::max(rounding, blur * other.value);
    if (other.value < value - margin) confirmations = 0;
    if (other.value <= value + margin) confirmations += other.confirmations;
    if (other.value > value) return;
    labels = std::move(other.labels);
    value = other.value;
    origin = other.origin;
  }
};

// What all episodes of one search share. The bound only changes between rounds.
struct Problem {
  const SignedGraph& graph;
  Node most_groups;
  const SearchOptions& options;
  double rounding;  // gains below this are ignored
  double total_weight;
  double bound = 0;
  std::span<const Node> block_signs = {};  // groups x groups, if they are prescribed

  bool is_enough(double value) const {
    return value <= options.stop_at.value_or(0) ||
           (std::isfinite(value) && round_bound(bound, value, options.unit) >= value);
  }
};

// A task runs episodes one after another, on one thread.
struct Task {
  Random random;
  Meter meter;
  Found best;
  std::uint64_t number = 0;
  int round = 0;

  // Half of the episodes start from the best partition so far, and the rest afresh.
  bool draw_return() { return !best.labels.empty() && random.below(2) == 0; }
};

// A local search that knows its true cost, and the best partition that it was told to keep.
template <bool kRelaxed, bool kDense>
class Episode {
 public:
  // With no labels, it starts from a greedy partition.
  Episode(const Problem& problem, Task& task, const Labels& start)
      : moves(problem.graph, problem.most_groups, problem.rounding, task.random, task.meter),
        problem_(problem),
        meter_(task.meter) {
    start.empty() ? moves.place_greedily() : moves.adopt(start);
    moves.descend();
    kept_ = {moves.labels(), true_cost(moves.labels())};
    offset_ = kept_.value - moves.cost();
  }

  LocalSearch<kRelaxed, kDense> moves;

  double value() const { return offset_ + moves.cost(); }
  bool finished() const {
    return meter_.expired() || problem_.is_enough(value() - problem_.rounding);
  }

  void keep_if_better() {
    if (value() > kept_.value) return;
    kept_ = {moves.labels(), value()};
    priced_ = false;
  }

  void cool(double work) {
    const SignedGraph& graph = problem_.graph;
    const double sweep =
        kDense ? tuning::kDenseSweepWork * graph.nodes() : tuning::sweep_work(graph);
    if (!finished())
      moves.reheat(std::min(tuning::kCoolingShare * work,
                            tuning::longest_cooling(graph, tuning::kLongestCooling) * sweep),
                   [&] { return finished(); });
  }

  // Kicks ever harder, until that stops helping or the task's work reaches `end`.
  void kick_until(double end) {
    const int patience =
        std::max<int>(tuning::kFailuresPerStrength,
                      kDense ? 0 : problem_.graph.nodes() / tuning::kNodesPerFailure);
    for (int failures = 0;
         failures < patience * tuning::kMostStrength && meter_.work() < end && !finished();) {
      failures = moves.kick(1 + failures / patience) ? 0 : failures + 1;
    }
  }

  // The running cost gathers rounding errors, so the result is priced afresh.
  Found result(bool independent) {
    kept_.confirmations = independent;
    if (!priced_) kept_.value = true_cost(kept_.labels);
    return std::move(kept_);
  }

 private:
  double true_cost(const Labels& labels) {
    meter_.add(tuning::kWorkPerPassArc * problem_.graph.arcs() / 2);
    return partition_cost(problem_.graph, labels, kRelaxed);
  }

  const Problem& problem_;
  Meter& meter_;
  Found kept_;
  bool priced_ = true;
  double offset_;
};

// CC cools, moves whole pieces of groups, and recombines the result with the best so far.
template <bool kDense>
class StrictPolicy {
 public:
  static constexpr bool kPacksCycles = true, kConfirms = true;
  static constexpr double kBudget = 1, kLeastBudget = tuning::kLeastStrictBudget;
  static constexpr std::size_t kTasks = 2;  // one long cooling gains more than two short ones

  explicit StrictPolicy(const Problem& problem) : problem_(problem) {
    if (kDense)
      annealer_ = DenseAnnealer::of(problem.graph, problem.most_groups, problem.options.simd);
    many_scales_ = !annealer_ && has_many_scales(problem.graph);
  }

  double brief_work() const {
    return annealer_ ? tuning::kBriefDenseSweeps * annealer_->sweep_work()
                     : tuning::kBriefSweeps * tuning::sweep_work(problem_.graph);
  }

  Found run_episode(Task& task, double work) const {
    if (!annealer_) return anneal_graph(task, work);
    Found found = anneal_matrix(task, work);
    if (!annealer_->exact()) found.blur = tuning::kRoundedBlur;
    return found;
  }

  // With no limit on groups, parts of a group that no edge joins are easier to read apart.
  void tidy(Found& best, Task&) const {
    if (problem_.most_groups < problem_.graph.nodes()) return;
    const std::vector<std::uint64_t> keys(best.labels.begin(), best.labels.end());
    best.labels = connected_parts(problem_.graph, keys).of;
  }

 private:
  using Run = Episode<false, kDense>;

  Found anneal_matrix(Task& task, double work) const {
    work = std::min(work, tuning::longest_cooling(problem_.graph, tuning::kLongestDenseCooling) *
                              annealer_->sweep_work());
    Labels labels = annealer_->anneal(work, task.random, task.meter);
    const double sweep = tuning::sweep_work(problem_.graph);
    const bool polish = work + tuning::kFreePolishWork > tuning::kSweepsBeforePolish * sweep;
    if (!polish && (annealer_->exact() || !task.meter.has_time_for(sweep))) {
      const double value = partition_cost(problem_.graph, labels, false);
      return {std::move(labels), value, 1};
    }
    Run run(problem_, task, labels);
    if (!polish) return run.result(true);
    regroup(run, task, task.meter.work());
    return run.result(!recombine(run, task));
  }

  Found anneal_graph(Task& task, double work) const {
    const double end = task.meter.work() + work;
    const bool from_best = !retries_few_groups(task) && task.draw_return();
    const Start start = start_of(task);
    Run run(problem_, task, from_best ? task.best.labels : first_labels(start, task, work));
    if (!from_best && start == Start::kTwoCamps) run.moves.drift();
    const bool is_long = work > tuning::kSweepsToRegroupFirst * tuning::sweep_work(problem_.graph);
    if (!from_best && start == Start::kGreedy && (is_long || many_scales_)) regroup(run, task, end);
    if (from_best || start != Start::kFewGroups)
      run.cool(std::max(end - task.meter.work(), tuning::kLeastEpisodeShare * work));
    regroup(run, task, end);
    const bool start_won = !from_best && run.value() < task.best.value;
    Found found = run.result(!recombine(run, task) && !from_best);
    found.origin = start_won ? start : task.best.origin.value_or(start);
    return found;
  }

  // A brief cooling undersells a few groups, so they get a longer one in the second round.
  static bool retries_few_groups(const Task& task) {
    return task.round == 1 && task.number % 2 == 1;
  }

  // The first round tries every start, and later ones take the winner. A few groups stay in the
  // race unless the greedy start leads.
  Start start_of(const Task& task) const {
    constexpr Start kFirst[] = {Start::kGreedy, Start::kTwoCamps, Start::kGreedy,
                                Start::kFewGroups};
    if (many_scales_) return Start::kGreedy;  // The other starts see only the heaviest edges.
    if (!task.best.origin) return kFirst[task.number % std::size(kFirst)];
    if (retries_few_groups(task)) return Start::kFewGroups;
    const Start winner = *task.best.origin;
    return winner == Start::kGreedy || task.number % 2 == 0 ? winner : Start::kFewGroups;
  }

  // A greedy start has no labels.
  Labels first_labels(Start start, Task& task, double work) const {
    if (start == Start::kTwoCamps) return anneal_two_camps(task, work);
    return start == Start::kFewGroups ? cool_few_groups(task, work) : Labels();
  }

  Labels anneal_two_camps(Task& task, double work) const {
    const Annealer annealer(problem_.graph, problem_.options.simd);
    const double sweep = annealer.nanoseconds_per_sweep() / tuning::kNanosecondsPerWork;
    const double sweeps = std::clamp(tuning::kLeastEpisodeShare * work / sweep,
                                     tuning::kFewestCampSweeps, tuning::kMostCampSweeps);
    const Camps camps = annealer.run(static_cast<std::int64_t>(sweeps), task.random,
                                     task.meter.deadline(), task.meter.cancellation())[0];
    task.meter.add(sweeps * sweep);
    return labels_of(camps);
  }

  Labels cool_few_groups(Task& task, double work) const {
    Problem limited = problem_;
    limited.most_groups = std::min(tuning::kFewGroups, problem_.most_groups);
    Run run(limited, task, Labels());
    run.cool(std::max(work, tuning::kFewGroupsSweeps * tuning::sweep_work(problem_.graph)));
    run.keep_if_better();
    return run.result(false).labels;
  }

  // Moves pieces of groups once, and again while that helps and the task's work is below `end`
  // or `stop_at` is near.
  void regroup(Run& run, Task& task, double end) const {
    Multilevel multilevel(problem_.most_groups, problem_.rounding, task.random, task.meter);
    for (bool again = true; again && !run.finished();) {
      const double before = run.value();
      if (many_scales_)
        run.moves.adopt(multilevel.move_heavy_clusters(problem_.graph, run.moves.labels()));
      run.moves.adopt(multilevel.regroup(problem_.graph, run.moves.labels()));
      run.moves.drift();
      const double gain = before - run.value();
      const bool within_reach = problem_.options.stop_at &&
                                problem_.is_enough(run.value() - tuning::kGainsWithinReach * gain);
      again = gain > problem_.rounding && (task.meter.work() < end || within_reach);
    }
    run.keep_if_better();
  }

  // Returns whether the best partition so far had anything to add.
  bool recombine(Run& run, Task& task) const {
    if (task.best.labels.empty() || run.finished()) return false;
    const double before = run.value();
    const Labels *better = &run.moves.labels(), *worse = &task.best.labels;
    if (task.best.value <= run.value()) std::swap(better, worse);
    Multilevel multilevel(problem_.most_groups, problem_.rounding, task.random, task.meter);
    run.moves.adopt(multilevel.recombine(problem_.graph, *better, *worse));
    run.moves.drift();
    run.keep_if_better();
    return run.value() < before - problem_.rounding;
  }

  const Problem& problem_;
  bool many_scales_;
  std::optional<DenseAnnealer> annealer_;
};

// SRCC has wide plateaus, which only kicks leave. So it kicks both before and after cooling.
template <bool kDense>
class RelaxedPolicy {
 public:
  // Many starts end on one plateau, so their agreement says nothing.
  static constexpr bool kPacksCycles = false, kConfirms = false;
  static constexpr double kBudget = 1, kLeastBudget = tuning::kLeastBudget;
  static constexpr std::size_t kTasks = 4;  // the start matters more than the cooling

  explicit RelaxedPolicy(const Problem& problem) : problem_(problem) {}

  double brief_work() const { return tuning::kBriefSweeps * tuning::sweep_work(problem_.graph); }

  Found run_episode(Task& task, double work) const {
    const double end = task.meter.work() + work;
    const bool from_best = task.draw_return();
    Episode<true, kDense> run(problem_, task, from_best ? task.best.labels : Labels());
    if (kDense && !from_best) run.kick_until(end - (1 - tuning::kRelaxedKickShare) * work);
    run.keep_if_better();
    run.cool(std::max(end - task.meter.work(), tuning::kLeastEpisodeShare * work));
    run.kick_until(std::max(end, task.meter.work() + tuning::kLeastEpisodeShare * work));
    run.keep_if_better();
    return run.result(false);
  }

  // Many nodes are free to go to several groups, and are easiest to read where they agree most.
  void tidy(Found& best, Task& task) const {
    if (std::ranges::max(best.labels) == 0 || task.meter.expired()) return;
    LocalSearch<true, kDense> moves(problem_.graph, problem_.most_groups, problem_.rounding,
                                    task.random, task.meter);
    moves.adopt(best.labels);
    // Placing them can open a move that gains, and that move can free other nodes. Such gains are
    // not pursued once the value is low enough.
    for (bool gained = true; gained;) {
      moves.place_free_nodes();
      const double before = moves.cost();
      moves.wake_all();
      moves.descend();
      gained = moves.cost() < before - problem_.rounding && !problem_.is_enough(best.value);
    }
    const double value = partition_cost(problem_.graph, moves.labels(), true);
    if (value <= best.value + problem_.rounding) best = {moves.labels(), value};
  }

 private:
  const Problem& problem_;
};

}  // namespace sygno
