#pragma once

#include "graph/structure.hpp"

namespace sygno {

// With no pruning at all, this many nodes take a few milliseconds.
constexpr Node kMostNodesToEnumerate = 18;

// An optimal split of a tiny graph, given a good one to beat.
Camps enumerate_splits(const SignedGraph& graph, const Camps& incumbent);

}  // namespace sygno
