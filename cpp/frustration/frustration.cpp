// Each connected component is its own problem. A tiny one is enumerated. Any other starts from a
// spanning tree's split, and then gets rounds of ever longer annealing runs until its lower bound
// is met, its runs agree, or the budget is spent.
#include "frustration/frustration.hpp"

#include <algorithm>
#include <limits>
#include <memory>
#include <numeric>

#include "frustration/annealing.hpp"
#include "frustration/cycle_packing.hpp"
#include "frustration/enumeration.hpp"
#include "runtime/parallel.hpp"

namespace sygno {
namespace {

constexpr std::size_t kRunsPerRound = 8;  // fixed, so that the thread count cannot matter
constexpr std::size_t kRunsToAgree = 7;   // this many at the best value: longer runs will not help
constexpr double kFirstSweeps = 16;
constexpr double kSweepGrowth = 4;  // earlier rounds then add only a third to the last one's cost
constexpr double kMostSweeps = 4096;
constexpr double kRoundBudget = 1.5e9;    // arc visits in the longest round: about a second
constexpr double kArcsPerNodeVisit = 16;  // deciding on a flip costs as much as this many arcs
constexpr double kRounding = 1e-12;       // the relative error allowed in a sum of real weights

struct Piece {
  std::vector<Node> nodes;            // in the whole graph
  std::unique_ptr<SignedGraph> copy;  // unless the piece is the whole graph
  const SignedGraph* graph;
  Camps camps;
  double value = 0;
  double bound = 0;
  bool bound_is_stale = true;  // it was packed around other camps
  bool settled = false;

  bool proven() const { return bound >= value * (1 - kRounding); }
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
    pieces[index].camps.push_back(components.camps[u]);
  }
  if (components.count == 1) return pieces;
  for (Piece& piece : pieces) {
    piece.copy = std::make_unique<SignedGraph>(subgraph(graph, piece.nodes, local));
    piece.graph = piece.copy.get();
  }
  return pieces;
}

double sweep_cost(const SignedGraph& graph) {
  return graph.arcs() + kArcsPerNodeVisit * graph.nodes();
}

class Search {
 public:
  Search(const SignedGraph& graph, std::uint64_t seed, std::optional<double> time_limit,
         int threads, Cancellation& cancellation)
      : timed_(time_limit.has_value()),
        deadline_(time_limit.value_or(std::numeric_limits<double>::infinity())),
        graph_(graph),
        pieces_(split_into_pieces(graph)),
        seed_(seed),
        threads_(threads),
        cancellation_(cancellation) {}

  Frustration run() {
    for (Piece& piece : pieces_) open_.push_back(&piece);
    for_each_open([&](Piece& piece) { start(piece); });
    double sweeps = kFirstSweeps;
    while (!open_.empty() && !deadline_.passed()) {
      const double began = deadline_.elapsed();
      anneal_round(static_cast<std::int64_t>(sweeps));
      for_each_open([&](Piece& piece) { tighten_bound(piece); });
      if (timed_) {
        // A run that the deadline cuts off is still hot, so the last round is sized to end first.
        const double fit = 0.9 * deadline_.remaining() / (deadline_.elapsed() - began);
        sweeps = std::max(kFirstSweeps, sweeps * std::min(kSweepGrowth, fit));
      } else {
        sweeps *= kSweepGrowth;
        std::erase_if(open_, [](const Piece* piece) { return piece->settled; });
        if (sweeps > kMostSweeps || sweeps * kRunsPerRound * open_cost() > kRoundBudget) break;
      }
    }
    return assemble();
  }

 private:
  double open_cost() const {
    double cost = 0;
    for (const Piece* piece : open_) cost += sweep_cost(*piece->graph);
    return cost;
  }

  // Applies a step to the unproven pieces, and closes those that it proves.
  template <class Step>
  void for_each_open(Step step) {
    parallel_for(open_.size(), threads_for(open_cost(), threads_), cancellation_,
                 [&](std::size_t index) { step(*open_[index]); });
    std::erase_if(open_, [](const Piece* piece) { return piece->proven(); });
  }

  void start(Piece& piece) {
    descend(*piece.graph, piece.camps, cancellation_);
    piece.value = frustrated_weight(*piece.graph, piece.camps);
    tighten_bound(piece);
    if (piece.proven() || piece.graph->nodes() > kMostNodesToEnumerate) return;
    piece.camps = enumerate_splits(*piece.graph, piece.camps);
    piece.bound = piece.value = frustrated_weight(*piece.graph, piece.camps);
  }

  void tighten_bound(Piece& piece) {
    if (!piece.bound_is_stale || piece.proven()) return;
    piece.bound_is_stale = false;
    piece.bound =
        std::max(piece.bound, pack_cycles(*piece.graph, piece.camps, deadline_, cancellation_));
  }

  void anneal_round(std::int64_t sweeps) {
    const std::size_t runs = open_.size() * kRunsPerRound;
    std::vector<Temperatures> temperatures;
    for (const Piece* piece : open_) temperatures.push_back(temperatures_for(*piece->graph));
    std::vector<Camps> camps(runs);
    std::vector<double> values(runs, std::numeric_limits<double>::infinity());
    const int threads = threads_for(open_cost() * sweeps * kRunsPerRound / 4, threads_);
    parallel_for(runs, threads, cancellation_, [&](std::size_t run) {
      if (deadline_.passed()) return;
      const SignedGraph& graph = *open_[run / kRunsPerRound]->graph;
      camps[run] = anneal(graph, temperatures[run / kRunsPerRound], sweeps,
                          Random(seed_, streams_used_ + run), deadline_, cancellation_);
      values[run] = frustrated_weight(graph, camps[run]);
    });
    streams_used_ += runs;

    for (std::size_t index = 0; index < open_.size(); ++index) {
      Piece& piece = *open_[index];
      const auto first = values.begin() + index * kRunsPerRound, last = first + kRunsPerRound;
      const auto best = std::min_element(first, last);
      if (*best < piece.value) {
        piece.value = *best;
        piece.camps = std::move(camps[best - values.begin()]);
        piece.bound_is_stale = true;
      }
      const std::size_t agreeing = std::count_if(
          first, last, [&](double value) { return value <= piece.value * (1 + kRounding); });
      piece.settled = agreeing >= kRunsToAgree && sweeps > kFirstSweeps;
    }
  }

  Frustration assemble() const {
    Frustration result{Camps(graph_.nodes(), 1)};
    for (const Piece& piece : pieces_) {
      const int lead = std::accumulate(piece.camps.begin(), piece.camps.end(), 0);
      const int larger = lead == 0 ? piece.camps[0] : (lead > 0 ? 1 : -1);
      for (std::size_t i = 0; i < piece.nodes.size(); ++i) {
        result.camps[piece.nodes[i]] = static_cast<std::int8_t>(piece.camps[i] * larger);
      }
      result.value += piece.value;
      result.lower_bound += piece.proven() ? piece.value : piece.bound;
    }
    return result;
  }

  const bool timed_;
  const Deadline deadline_;
  const SignedGraph& graph_;
  std::vector<Piece> pieces_;
  std::vector<Piece*> open_;
  const std::uint64_t seed_;
  std::uint64_t streams_used_ = 0;
  const int threads_;
  Cancellation& cancellation_;
};

}  // namespace

Frustration minimize_frustration(const SignedGraph& graph, std::uint64_t seed,
                                 std::optional<double> time_limit, int threads,
                                 Cancellation& cancellation) {
  return Search(graph, seed, time_limit, threads, cancellation).run();
}

}  // namespace sygno
