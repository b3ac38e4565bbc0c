// The fractional packing proves most real networks, but stops far short on random ones, and nothing
// tells the two apart for sure beforehand. So it works in slices, and goes on only while it closes
// the gap. Dense graphs get a greedy packing of triangles first, which proves a chamber at once.
#include "frustration/prover.hpp"

#include <algorithm>
#include <cmath>

#include "frustration/descent.hpp"
#include "frustration/recombination.hpp"

namespace sygno {
namespace {

// A cycle has three edges or more, so no packing passes a third of the weight.
constexpr double kMostProvableShare = 0.3;
// Greedy triangles prove less than that. With real weights each edge needs many, so far less.
constexpr double kMostTriangleShare = 0.25, kMostRealTriangleShare = 0.05;
constexpr double kTriangleVisitsToProve = 100, kTriangleVisitsToBound = 5;  // for each arc
// On a graph with more edges than this for each node, a round costs more than the whole search.
constexpr double kMostSparseDegree = 100;

constexpr double kFreeWork = 2e5;        // about a millisecond
constexpr double kLeastWorkPerArc = 20;  // less would not repay the setting up
constexpr double kSliceWorkPerArc = 4;   // a slice ends with a few passes over the edges
constexpr double kSliceGrowth = 0.3;     // a slice adds this share to the work so far
constexpr int kRoundsToJudge = 3;        // prices mean little before then
constexpr double kLeastClosing = 0.2;    // of the gap, in the latter half of the work
constexpr double kNearGap = 0.05;
constexpr double kRepairNanosecondsPerVisit = 0.5;      // a tenth of the slice's time
constexpr float kRepairPrices[] = {0.05f, 0.2f, 0.5f};  // taken in turn

}  // namespace

Prover::Prover(const SignedGraph& graph, double unit, bool keeps_cycles,
               const SearchOptions& options, const Deadline& deadline, Cancellation& cancellation)
    : graph_(graph),
      unit_(unit),
      keeps_cycles_(keeps_cycles),
      options_(options),
      deadline_(deadline),
      cancellation_(cancellation) {}

double Prover::packed() const {
  return std::max(triangles_.total, packing_ ? packing_->bound() : 0);
}

Cycles Prover::cycles() const {
  return packed() > triangles_.total ? packing_->cycles() : triangles_.cycles;
}

bool Prover::proves(const Split& split) const {
  return round_bound(packed(), split.value, unit_) >= split.value;
}

// The total weight is judged from a sample of the arcs.
double Prover::frustrated_share(const Split& split) const {
  double sampled = 0;
  const std::size_t step = 1 + graph_.weights.size() / 1024;
  for (std::size_t arc = 0; arc < graph_.weights.size(); arc += step)
    sampled += std::abs(graph_.weights[arc]);
  return 2 * split.value / (sampled * step);
}

void Prover::pack_triangles(const Split& split, double visits_per_arc) {
  if (std::exchange(value_at_triangles_, split.value) == split.value) return;
  Triangles found =
      sygno::pack_triangles(graph_, split.camps, kFreeWork + visits_per_arc * graph_.arcs(),
                            keeps_cycles_, deadline_, cancellation_);
  if (found.total > triangles_.total) triangles_ = std::move(found);
}

void Prover::try_triangles(const Split& split) {
  const double most_share = unit_ > 0 ? kMostTriangleShare : kMostRealTriangleShare;
  if (is_dense(graph_) && frustrated_share(split) <= most_share)
    pack_triangles(split, kTriangleVisitsToProve);
}

bool Prover::triangles_come_near(const Split& split) const {
  return unit_ > 0 && triangles_.total >= (1 - kNearGap) * split.value;
}

bool Prover::is_closing(const Split& split) const {
  if (history_.empty()) return false;
  const Progress now = history_.back();
  double before = 0;
  for (const Progress past : history_) {
    if (past.work <= now.work / 2) before = past.packed;
  }
  // The fractional packing starts from nothing, and needs time to pass triangles that nearly prove.
  if (!triangles_come_near(split)) before = std::max(before, triangles_.total);
  return now.packed - before >= kLeastClosing * (split.value - before);
}

void Prover::take_turn(Split& split, const Budget& budget) {
  if (proves(split) || deadline_.passed()) return;
  const bool is_heavy = graph_.arcs() > kMostSparseDegree * graph_.nodes();
  bool is_hopeful = !is_heavy && frustrated_share(split) <= kMostProvableShare;
  // With many real weights at each node, a few visits to each arc would pack next to nothing.
  const double visits = is_heavy && unit_ == 0 ? 0 : kTriangleVisitsToBound;
  const bool is_futile = visits == 0 && triangles_.total > 0;
  if ((is_dense(graph_) || !is_hopeful) && !is_futile) pack_triangles(split, visits);
  is_hopeful |= triangles_come_near(split);
  granted_ += budget.granted;
  if (!is_hopeful && granted_ + kFreeWork < kLeastWorkPerArc * graph_.arcs()) return;

  while (!proves(split) && !deadline_.passed()) {
    const double done = packing_ ? packing_->work_done() : 0;
    const bool is_young =
        is_hopeful && (!packing_ || packing_->rounds() < rounds_at_repair_ + kRoundsToJudge);
    const bool has_earned_more = done < budget.most && (is_young || is_closing(split));
    if (!has_earned_more && done >= granted_ + kFreeWork) return;

    if (!packing_)
      packing_ = std::make_unique<CyclePacking>(graph_, split.camps, options_.seed, cancellation_);
    packing_->set_camps(split.camps, cancellation_);
    const double slice = std::max(kSliceWorkPerArc * graph_.arcs(),
                                  std::min(kSliceGrowth * done, budget.most - done));
    packing_->advance(slice, proving_bound(split.value, unit_), budget.threads, deadline_,
                      cancellation_);
    history_.push_back({packing_->work_done(), packing_->bound()});
    // While a wide gap is still closing, the prices point everywhere.
    const bool is_near = split.value - packed() <= kNearGap * split.value;
    if ((is_near || (is_hopeful && !is_closing(split))) && !proves(split) && !deadline_.passed())
      repair(split, slice);
  }
}

void Prover::repair(Split& split, double work) {
  Random random(~options_.seed, history_.size());
  const Parts clusters =
      packing_->clusters(kRepairPrices[history_.size() % std::size(kRepairPrices)]);
  if (clusters.count == 1) return;
  Camps camps = flip_clusters(graph_, split.camps, clusters, kRepairNanosecondsPerVisit * work,
                              options_.simd, random, deadline_, cancellation_);
  if (camps == split.camps) return;
  const double value = descend(graph_, camps, cancellation_);
  if (value >= split.value) return;
  split = {std::move(camps), value};
  rounds_at_repair_ = packing_->rounds();
  granted_ += kFreeWork;
}

}  // namespace sygno
