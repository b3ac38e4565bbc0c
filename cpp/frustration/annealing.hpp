#pragma once

#include <cstdint>

#include "graph/structure.hpp"
#include "runtime/cancellation.hpp"
#include "runtime/random.hpp"

namespace sygno {

struct Temperatures {
  double hot;
  double cold;
};

// The range over which this graph's splits go from random to frozen. The graph needs an edge.
Temperatures temperatures_for(const SignedGraph& graph);

// Flips single nodes for as long as that lowers the frustrated weight.
void descend(const SignedGraph& graph, Camps& camps, Cancellation& cancellation);

// One run of simulated annealing from a random split, ending in a descent.
Camps anneal(const SignedGraph& graph, Temperatures temperatures, std::int64_t sweeps,
             Random random, const Deadline& deadline, Cancellation& cancellation);

}  // namespace sygno
