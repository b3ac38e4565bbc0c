// Every tuning constant of the search for CC and SRCC.
//
// Effort is counted in units of work, never by a clock, so one seed gives one answer. A unit is the
// reading of one arc and its far end's group, and takes 2 to 3 ns on a current processor.
#pragma once

#include <algorithm>
#include <cstddef>

#include "graph/signed_graph.hpp"

namespace sygno::tuning {

// What each step costs, from its time as a multiple of one arc's.
constexpr double kWorkPerVisit = 10;         // finding a node's row, and a mispredicted branch
constexpr double kWorkPerTableVisit = 2;     // the same in a dense graph, whose nets are in a table
constexpr double kWorkPerTableRead = 0.6;    // one group's entry in that table
constexpr double kWorkPerTableWrite = 0.16;  // these run in order, and vectorise
constexpr double kWorkPerBlockPrice = 0.2;   // SRCC prices a pair of groups in a vectorised loop
constexpr double kWorkPerPassArc = 1.2;      // costing a partition, or growing its pieces
constexpr double kWorkPerCoarseArc = 1.5;    // writing an arc of a contracted graph
constexpr double kWorkPerVector = 0.4;       // the dense annealer reads or adds 32 weights
constexpr double kWorkPerDenseMove = 8;      // and makes one move, apart from its vectors
constexpr double kWorkPerPackingVisit = 2;   // the unit of `CyclePacking`
constexpr double kNanosecondsPerWork = 2.5;  // for starting threads, and until the pace is known
constexpr double kWorkPerLook = 20'000;      // the clock then takes under 0.1% of the time

// The work of visiting every node once.
inline double sweep_work(const SignedGraph& graph) {
  return graph.arcs() + kWorkPerVisit * graph.nodes();
}

// The rounds. The default budget grows with the graph, within limits of about 2.5 ms and 1.2 s.
constexpr double kBudgetPerArc = 600, kBudgetPerNode = 12'000;
constexpr double kLeastBudget = 1e6, kMostBudget = 4.8e8;
// CC ends early on nearly every small graph, so it can afford more on the few that are hard.
constexpr double kLeastStrictBudget = 4e6;
// It is spent in rounds that each double the last, so that the longest coolings get most of it.
constexpr int kRounds = 3;
constexpr double kRoundGrowth = 2;
// With `stop_at`, they start from brief ones. If time is short, they grow only while one takes
// under this share of the time left, so that most of it remains for one long round.
constexpr double kTrialShareOfTime = 0.25;
// The number of tasks is fixed, since the thread count must not change the answer. Brief tasks go
// first where they take a small share of the budget.
constexpr std::size_t kBriefTasks = 4, kLeastTasks = 2;
constexpr double kLeastBriefWork = 4e4, kMostBriefShare = 0.5;
// On a dense graph they then grow, for this share of the budget even if they do not agree.
constexpr double kMostTrialShare = 0.04;
// A graph is easy, and the search ends after the least budget, once so many fresh episodes have
// come to the best value. A better one that is as easy to find is then missed 1 time in 16.
constexpr int kConfirmations = 4;
// Rounded weights cannot rank local optima that are within this share, so those count as one.
constexpr double kRoundedBlur = 1e-4;
// Past the default budget, rounds stop growing at this share of a time limit.
constexpr double kLongestRoundShare = 1.0 / 16;
// The last round of a timed search is given a little too much work, so that the clock ends it.
constexpr double kPaceMargin = 1.25;
// A cooling that the clock cuts short leaves this much of the time for the steps after it.
constexpr double kCoolingShareOfTime = 0.95;

// The bound's work, for each unit of the search's. Odd cycles cannot close a wide gap, as on a
// random graph, so the bound only gets the larger share if the value is a small part of the total
// weight, or the gap a small part of the value.
constexpr double kBoundShare = 0.1, kCloseBoundShare = 0.4, kSmallPart = 0.25;
// Past the default budget the search has all but stalled, and such a bound gets most of the time.
constexpr double kLateBoundShare = 2;
// Setting up the packing takes about so many sweeps, so it waits until it has earned them.
constexpr double kBoundSetupSweeps = 10;
// Before a search ends, the bound has had at least this much: about 2.5 ms, which proves most small
// graphs.
constexpr double kLeastBoundWork = 1e6;
// On a dense graph, triangles alone give the bound if they leave a gap between these shares of the
// value, unless the setup for cycles is below this work, as it is up to about 140 nodes.
constexpr double kNearProof = 1e-4, kWidestTriangleGap = 0.6, kFreeBoundSetup = 2e5;
// After an easy search, each further slice adds a share to the bound's work so far, and must close
// a share of the gap.
constexpr double kProofSliceGrowth = 0.5, kLeastClosing = 0.1;

// A table of nets pays for itself once a tenth of all pairs are edges.
inline bool is_dense(const SignedGraph& graph) {
  return graph.arcs() >= 0.1 * graph.nodes() * graph.nodes();
}
// Gains below this share of the total weight may be rounding. A kick adds up many moves.
constexpr double kLeastGain = 1e-13, kRoundingsPerKick = 100;

// An episode.
constexpr double kBriefSweeps = 8;          // enough for a start and a descent
constexpr double kCoolingShare = 0.6;       // of its work; the rest is for regrouping or kicks
constexpr double kLeastEpisodeShare = 0.2;  // of its work is the least that one step gets
constexpr double kLongestCooling = 1500;    // sweeps; past that, more episodes gain more
constexpr int kDriftSweeps = 3;             // over a plateau, each time that pieces have moved
constexpr double kDenseSweepWork = 24;      // for each node, in a sweep over a table of nets
constexpr double kFewestCampSweeps = 8, kMostCampSweeps = 512;  // for a start from two camps
// Regrouping takes as long as many sweeps, so it only precedes a cooling that is longer.
constexpr double kSweepsToRegroupFirst = 100;
// It goes on past an episode's work if so many more gains like the last would reach `stop_at`.
constexpr double kGainsWithinReach = 3;
// A few groups take the work of about so many sweeps to form, and would lose any briefer race.
constexpr double kFewGroupsSweeps = 30;
constexpr Node kFewGroups = 5;  // the best number for random signs with ten edges at a node

// A small graph gains more from a fresh start than from a slower cooling: 80 sweeps serve 20 nodes.
inline double longest_cooling(const SignedGraph& graph, double most_sweeps) {
  return std::min(0.2 * graph.nodes() * graph.nodes() + 1, most_sweeps);
}

// SRCC's kicks grow by one node after so many failures, up to a limit, as in Levorato et al.
// (2015). A sparse graph has more places to try, and gets a failure for every so many nodes.
constexpr int kFailuresPerStrength = 5, kMostStrength = 30;
constexpr Node kNodesPerFailure = 50;
// Two parents differ in a few places each, which small kicks try one at a time.
constexpr int kRecombiningKicksPerPart = 20, kRecombiningStrength = 4;
constexpr double kRecombiningSweeps = 4;

// The general annealer starts at a multiple of the cost of an open move, both drawn afresh for each
// cooling, since the scale that matters is not known. The move is the median or a cheaper one.
constexpr int kTemperatureSamples = 200;
constexpr double kLeastHeat = 0.2, kHeatStep = 0.05;
constexpr int kHeatSteps = 8;
constexpr double kQuantileSpread = 0.3, kRelaxedQuantileSpread = 1.5;
constexpr double kColdPerHot = 0.15;
constexpr double kFarthestDraw = 8;  // temperatures; one draw in 3,000 is larger

// The dense annealer's temperatures are shares of the root of a row's summed squares, which is the
// spread of a node's net weight to a random half of the graph. Groups of a random graph form just
// below the first, and are frozen at the second.
constexpr double kDenseHot = 0.28, kDenseCold = 0.05;
// On such a graph that root is 1.4 times a node's net weight to its group after a greedy start.
// Where that multiple is smaller, it sets the scale instead.
constexpr double kNormPerHold = 1.4;
// Its 16-bit weights serve while their rounding error is this small beside a typical weight.
constexpr double kMostRoundingError = 0.05;
// A brief cooling finds clear groups. A long one takes about half a second for 500 nodes.
constexpr double kBriefDenseSweeps = 60, kLongestDenseCooling = 50'000;
// Regrouping and recombining take a few sweeps of the graph, so they only follow a dense cooling
// that took many more, or on a graph so small that they take no time to speak of.
constexpr double kSweepsBeforePolish = 30, kFreePolishWork = 4e5;

// SRCC gives most of an episode to kicks, most of which found a new group.
constexpr double kRelaxedKickShare = 0.7;
constexpr unsigned kReseedPercent = 70;

// With prescribed blocks, cooling starts at this share of a random row's norm, and lasts at most
// this many sweeps for each node, so that a small graph gets many starts.
constexpr double kBlockHot = 0.5;
constexpr int kBlockSweepsPerNode = 4;
constexpr int kBlockPieceDoublings = 7;  // A kick's piece has 1, 2, 4, ... or 64 nodes at most.
constexpr double kBlockBudget = 4;  // The budget is this many times CC's, which has stronger moves.
constexpr double kLeastArcsPerTableEntry = 8;  // for a table of each node's net to each group
constexpr double kBriefTableSweeps =
    2;  // With that table, the work of so many sweeps cools briefly.
constexpr double kWorkPerBlockWrite = 0.4;  // to that table
constexpr double kWorkPerBlockDraw = 4;     // of the noise on one group's cost

}  // namespace sygno::tuning
