#pragma once

#include "graph/structure.hpp"
#include "runtime/cancellation.hpp"

namespace sygno {

// A lower bound on the frustration index. It holds whatever the camps, but can only meet their
// frustrated weight if they are optimal.
// It stops once it passes `enough`, and otherwise improves on a greedy packing for about
// `nanoseconds`, counted in work and not by a clock.
double pack_cycles(const SignedGraph& graph, const Camps& camps, double enough, double nanoseconds,
                   const Deadline& deadline, Cancellation& cancellation);

}  // namespace sygno
