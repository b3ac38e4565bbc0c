// Each connected component is its own problem. A tiny one is enumerated. Any other starts from a
// spanning tree's split, and then gets rounds of ever longer annealing runs, each recombined with
// the best splits so far. After each round its bound gets a turn. It is done once the bound is met,
// its runs agree, or the budget is spent. A time limit is spent on the same steps and then on more,
// so that a longer search never gives less.
#include "frustration/frustration.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <memory>
#include <utility>

#include "frustration/annealing.hpp"
#include "frustration/descent.hpp"
#include "frustration/enumeration.hpp"
#include "frustration/prover.hpp"
#include "frustration/recombination.hpp"
#include "graph/heavy_clusters.hpp"
#include "runtime/parallel.hpp"

namespace sygno {
namespace {

// The work budget, at an effort of 1.
constexpr std::size_t kRunsPerRound = 4, kRunsPerLongRound = 2;  // the thread count must not matter
constexpr double kBriefRoundNanoseconds = 5e7;
constexpr double kSweepGrowth = 4;  // earlier rounds then add only a third to the last one's cost
constexpr double kLeastSweepsToSettle = 128, kMostSweeps = 8192;
constexpr int kHitsToSettle = 5;  // runs that reach the best value
constexpr double kRoundNanoseconds = 5e8;
// On a large graph, rounds go past that time while the last one gained this share of the value.
constexpr double kLargeGain = 0.003, kFewestSweeps = 8, kMostSweepsPastBudget = 1024;
constexpr double kLongestRunNanoseconds = 2e9;
// The most arc visits for a bound that keeps closing its gap: about as long as the longest round.
constexpr double kBoundWork = 6e7, kLeastBoundWorkPerArc = 8;
// A smaller graph gets less, though always some tens of milliseconds.
constexpr double kMostBoundWorkPerArc = 500, kLeastBoundWork = 5e6;
constexpr double kGapToSettle = 0.01;  // a narrower one is worth only brief rounds

// For the rest of a time limit, a round is a run for each thread, and runs stop growing at this
// share of it unless one has just beaten every recombination.
constexpr double kLongestRoundShare = 1.0 / 64;
constexpr double kTimedSweepGrowth = 2;

constexpr double kFirstSweeps = 32;
constexpr std::size_t kElite = 12;
constexpr double kRecombinationShare = 0.2;  // of a run's time
// On this many nodes the best replica is hardly better than any other. So replicas are kept only if
// recombining them gains this share of the value in the first round.
constexpr Node kLeastNodesToDropReplicas = 5000;
constexpr double kLeastRecombinationGain = 1e-4;
// A bound that has stalled still gets a tenth of the annealing's time, at 5 ns for a visit.
constexpr double kBoundVisitsPerNanosecond = 0.02;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct Piece {
  std::vector<Node> nodes;            // in the whole graph
  std::unique_ptr<SignedGraph> copy;  // unless the piece is the whole graph
  const SignedGraph* graph;
  std::unique_ptr<Annealer> annealer;
  std::vector<Split> elite{1};  // the best first
  std::unique_ptr<Prover> prover;
  double unit = 0, bound = 0;
  double annealed = 0;  // nanoseconds, since the bound's last turn
  int hits = 0;
  bool settled = false, many_scales = false, recombines = false;

  Split& best() { return elite.front(); }
  double value() const { return elite.front().value; }
  bool proven() const { return bound >= value(); }
};

std::vector<Piece> split_into_pieces(const SignedGraph& graph) {
  const Components components = find_components(graph);
  std::vector<Piece> pieces;
  std::vector<Node> piece_of(components.count, -1), local(graph.nodes());
  for (Node u = 0; u < graph.nodes(); ++u) {
    if (graph.degree(u) == 0) continue;
    Node& index = piece_of[components.component[u]];
    if (index < 0) {
      index = static_cast<Node>(pieces.size());
      pieces.emplace_back().graph = &graph;
    }
    local[u] = static_cast<Node>(pieces[index].nodes.size());
    pieces[index].nodes.push_back(u);
    pieces[index].best().camps.push_back(components.camps[u]);
  }
  if (components.count == 1) return pieces;
  for (Piece& piece : pieces) {
    piece.copy = std::make_unique<SignedGraph>(subgraph(graph, piece.nodes, local));
    piece.graph = piece.copy.get();
  }
  return pieces;
}

class Search {
 public:
  Search(const SignedGraph& graph, const SearchOptions& options, const FrustrationOptions& wanted,
         Cancellation& cancellation)
      : options_(options),
        wanted_(wanted),
        deadline_(options.time_limit.value_or(kInfinity)),
        graph_(graph),
        pieces_(split_into_pieces(graph)),
        cancellation_(cancellation) {}

  Frustration run() {
    for (Piece& piece : pieces_) open_.push_back(&piece);
    for_each_open([&](Piece& piece) { start(piece); });
    if (!finished()) {
      for (Piece* piece : open_)
        piece->annealer = std::make_unique<Annealer>(*piece->graph, options_.simd);
      search_within_budget();
    }
    open_unproven();
    if (wanted_.exact) {
      for_each_open([&](Piece& piece) { tighten_bound(piece, kInfinity); });
    } else if (options_.time_limit) {
      search_until_deadline();
    }
    return result();
  }

 private:
  Frustration result() {
    Frustration found{Camps(graph_.nodes(), 1), total(&Piece::value), total(&Piece::bound), {}};
    for (Piece& piece : pieces_) {
      for (std::size_t i = 0; i < piece.nodes.size(); ++i)
        found.camps[piece.nodes[i]] = piece.best().camps[i];
      if (!wanted_.keeps_cycles) continue;
      Cycles cycles = piece.prover->cycles();
      for (Node& node : cycles.members) node = piece.nodes[node];
      for (std::size_t cycle = 0; cycle < cycles.size(); ++cycle)
        found.cycles.add(cycles[cycle], cycles.amounts[cycle]);
    }
    return found;
  }

  void search_within_budget() {
    const double effort = options_.effort;
    auto fits = [&](double sweeps) {
      return sweeps * kRunsPerRound * sweep_nanoseconds() <= effort * kRoundNanoseconds;
    };
    auto is_brief = [&](double sweeps) {
      return sweeps * kRunsPerRound * sweep_nanoseconds() <= effort * kBriefRoundNanoseconds;
    };
    const double longest =
        effort * std::min(kMostSweepsPastBudget, kLongestRunNanoseconds / sweep_nanoseconds());
    bool gaining = true;
    for (double sweeps = fits(kFirstSweeps) ? kFirstSweeps : kFewestSweeps; !finished();) {
      const double before = total(&Piece::value);
      // While longer runs gain much, more of the same length serve only to see whether they agree.
      const bool many = fits(sweeps) && (!gaining || (is_brief(sweeps) && !options_.stop_at));
      anneal_round(sweeps, many ? kRunsPerRound : kRunsPerLongRound);
      const bool may_settle = sweeps >= effort * kLeastSweepsToSettle;
      gaining = total(&Piece::value) < (1 - kLargeGain) * before;
      const double done = std::exchange(sweeps, sweeps * kSweepGrowth);
      const bool within_budget = fits(sweeps);
      if (!within_budget) sweeps = std::min(sweeps, effort * kMostSweepsPastBudget);
      const bool last = within_budget ? sweeps > effort * kMostSweeps
                                      : !gaining || sweeps > longest || sweeps <= done;
      for_each_open([&](Piece& piece) {
        piece.settled = last || (may_settle && piece.hits >= kHitsToSettle);
        tighten_bound(piece, most_bound_work(piece));
        piece.settled |= may_settle && !wanted_.exact && !is_brief(sweeps) &&
                         piece.bound >= (1 - kGapToSettle) * piece.value();
      });
      options_.report(total(&Piece::value), total(&Piece::bound));
    }
  }

  void search_until_deadline() {
    for (double sweeps = kFirstSweeps; !finished();) {
      for_each_open([&](Piece& piece) { tighten_bound(piece, kInfinity); });
      const double began = deadline_.elapsed();
      const bool beaten = anneal_round(sweeps, options_.threads);
      const double took = deadline_.elapsed() - began, left = *options_.time_limit - began - took;
      if (took < kLongestRoundShare * *options_.time_limit ||
          (beaten && kTimedSweepGrowth * took < left))
        sweeps *= kTimedSweepGrowth;
      options_.report(total(&Piece::value), total(&Piece::bound));
    }
  }

  void open_unproven() {
    open_.clear();
    for (Piece& piece : pieces_) {
      piece.settled = false;
      if (!piece.proven()) open_.push_back(&piece);
    }
  }

  double total(auto quantity) const {
    double sum = 0;
    for (const Piece& piece : pieces_) sum += std::invoke(quantity, piece);
    return sum;
  }

  bool finished() const {
    return open_.empty() || deadline_.passed() ||
           (options_.stop_at && total(&Piece::value) <= *options_.stop_at);
  }

  double sweep_nanoseconds() const {
    double sum = 0;
    for (const Piece* piece : open_) sum += piece->annealer->nanoseconds_per_sweep();
    return sum;
  }

  // Applies a step to the open pieces, and closes those that it proves or settles.
  template <class Step>
  void for_each_open(Step step) {
    parallel_for(open_.size(), threads_for(graph_.arcs(), options_.threads), cancellation_,
                 [&](std::size_t index) {
                   Piece& piece = *open_[index];
                   step(piece);
                   piece.bound = round_bound(piece.bound, piece.value(), piece.unit);
                 });
    std::erase_if(open_, [](const Piece* piece) { return piece->proven() || piece->settled; });
  }

  void start(Piece& piece) {
    const SignedGraph& graph = *piece.graph;
    piece.many_scales = has_many_scales(graph);
    piece.unit = parity_unit(graph, options_.unit);
    piece.prover = std::make_unique<Prover>(graph, piece.unit, wanted_.keeps_cycles, options_,
                                            deadline_, cancellation_);
    Split& best = piece.best();
    best.value = descend(graph, best.camps, cancellation_);
    if (!wanted_.start.empty()) {
      Split given;
      for (const Node u : piece.nodes) given.camps.push_back(wanted_.start[u]);
      given.value = descend(graph, given.camps, cancellation_);
      if (given.value <= best.value) best = std::move(given);
    }
    if (best.value == 0) return;
    if (graph.nodes() <= kMostNodesToEnumerate) {
      best.camps = enumerate_splits(graph);
      piece.bound = best.value = frustrated_weight(graph, best.camps);
      if (wanted_.keeps_cycles) tighten_bound(piece, most_bound_work(piece));
    } else if (!options_.stop_at) {
      piece.prover->try_triangles(best);
      piece.bound = piece.prover->packed();
    }
  }

  double most_bound_work(const Piece& piece) const {
    if (wanted_.exact && !options_.time_limit) return kInfinity;
    const double arcs = graph_.arcs();
    const double work = std::min(kBoundWork, kLeastBoundWork + kMostBoundWorkPerArc * arcs);
    return options_.effort * std::max(work / arcs, kLeastBoundWorkPerArc) * piece.graph->arcs();
  }

  void tighten_bound(Piece& piece, double most_work) {
    if (options_.stop_at) return;
    const double granted = kBoundVisitsPerNanosecond * std::exchange(piece.annealed, 0);
    const double own_threads = 1.0 * options_.threads * piece.graph->arcs() / graph_.arcs();
    Split split = piece.best();
    piece.prover->take_turn(split, {granted, most_work, static_cast<int>(std::ceil(own_threads))});
    if (split.value < piece.value()) {
      admit(piece, split);
      piece.hits = 0;
    }
    piece.bound = std::max(piece.bound, piece.prover->packed());
  }

  struct Outcome {
    Split annealed, recombined;

    double value() const { return std::min(annealed.value, recombined.value); }
  };

  Outcome improve(const Piece& piece, double sweeps, double enough, Random random) const {
    Outcome found;
    std::vector<Camps> replicas =
        piece.annealer->run(static_cast<std::int64_t>(sweeps), random, deadline_, cancellation_);
    found.annealed.camps = std::move(replicas[0]);
    const double nanoseconds =
        kRecombinationShare * sweeps * piece.annealer->nanoseconds_per_sweep();
    if (piece.many_scales) {
      found.annealed.camps =
          flip_heavy_clusters(*piece.graph, std::move(found.annealed.camps), nanoseconds,
                              options_.simd, random, deadline_, cancellation_);
    }
    found.annealed.value = descend(*piece.graph, found.annealed.camps, cancellation_);
    // A graph has one replica where its splits do not mix, as those of a dense one never do.
    if (replicas.size() == 1 || found.annealed.value <= enough || deadline_.passed()) return found;

    std::vector<const Camps*> parents{&piece.elite[0].camps, &found.annealed.camps};
    if (found.annealed.value < piece.value()) std::swap(parents[0], parents[1]);
    for (const Camps& replica : std::span(replicas).subspan(1)) parents.push_back(&replica);
    parents.push_back(&piece.elite[random.below(piece.elite.size())].camps);
    found.recombined.camps = recombine(*piece.graph, parents, nanoseconds, options_.simd, random,
                                       deadline_, cancellation_);
    found.recombined.value = descend(*piece.graph, found.recombined.camps, cancellation_);
    return found;
  }

  // Returns whether a run by itself beat the best so far.
  bool anneal_round(double sweeps, std::size_t each) {
    for (Piece* piece : open_)
      piece->annealed += each * sweeps * piece->annealer->nanoseconds_per_sweep();
    std::vector<Outcome> outcomes(open_.size() * each);
    const int threads = threads_for(sweep_nanoseconds() * sweeps * each, options_.threads);
    const double excess = total(&Piece::value) - options_.stop_at.value_or(-kInfinity);
    auto enough = [&](std::size_t task) { return open_[task / each]->value() - excess; };
    auto arrived = [&](std::size_t task) { return outcomes[task].value() <= enough(task); };
    std::atomic<std::size_t> an_arrival = outcomes.size();
    parallel_for(outcomes.size(), threads, cancellation_, [&](std::size_t task) {
      if (deadline_.passed() || task > an_arrival) return;
      outcomes[task] = improve(*open_[task / each], sweeps, enough(task),
                               Random(options_.seed, streams_used_ + task));
      if (arrived(task)) an_arrival = task;
    });
    // Whether a run after the first to arrive took place depends on the threads, so none counts.
    std::size_t counted = 1;
    while (counted < outcomes.size() && !arrived(counted - 1)) ++counted;
    std::fill(outcomes.begin() + counted, outcomes.end(), Outcome{});
    streams_used_ += outcomes.size();

    bool beaten = false;
    for (std::size_t index = 0; index < open_.size(); ++index) {
      Piece& piece = *open_[index];
      const double before = piece.value();
      const auto own = std::span(outcomes).subspan(index * each, each);
      for (const Outcome& outcome : own) {
        beaten |= outcome.annealed.value < before;
        piece.recombines |= outcome.recombined.value < (1 - kLeastRecombinationGain) *
                                                           std::min(before, outcome.annealed.value);
        admit(piece, outcome.annealed);
        admit(piece, outcome.recombined);
      }
      if (!piece.recombines && piece.graph->nodes() >= kLeastNodesToDropReplicas)
        piece.annealer->drop_replicas();
      const double best = piece.value() * (1 + kRounding);
      if (before > best) piece.hits = 0;
      for (const Outcome& outcome : own) piece.hits += outcome.annealed.value <= best;
    }
    return beaten;
  }

  // The elite hold one split for each value, which keeps them from all becoming alike.
  static void admit(Piece& piece, const Split& split) {
    if (split.camps.empty()) return;
    const auto place = std::ranges::lower_bound(piece.elite, split.value, {}, &Split::value);
    if (place != piece.elite.end() && place->value == split.value) {
      *place = split;
      return;
    }
    piece.elite.insert(place, split);
    if (piece.elite.size() > kElite) piece.elite.pop_back();
  }

  const SearchOptions& options_;
  const FrustrationOptions& wanted_;
  const Deadline deadline_;
  const SignedGraph& graph_;
  std::vector<Piece> pieces_;
  std::vector<Piece*> open_;
  std::uint64_t streams_used_ = 0;
  Cancellation& cancellation_;
};

}  // namespace

Frustration minimize_frustration(const SignedGraph& graph, const SearchOptions& options,
                                 const FrustrationOptions& wanted, Cancellation& cancellation) {
  if (!wanted.start.empty()) require_one_per_node(graph, wanted.start.size());
  return Search(graph, options, wanted, cancellation).run();
}

double parity_unit(const SignedGraph& graph, double unit) {
  if (unit <= 0) return unit;
  for (Node u = 0; u < graph.nodes(); ++u) {
    bool odd = false;
    for (const double weight : graph.weights_at(u)) {
      const double rest = std::fmod(std::abs(weight), 2 * unit);
      if (rest != 0 && rest != unit) return unit;
      odd ^= rest != 0;
    }
    if (odd) return unit;
  }
  return 2 * unit;
}

}  // namespace sygno
