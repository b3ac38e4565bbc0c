#pragma once

#include "graph/structure.hpp"
#include "runtime/cancellation.hpp"

namespace sygno {

// A lower bound on the frustration index. It holds whatever the camps, but can only meet their
// frustrated weight if they are optimal.
double pack_cycles(const SignedGraph& graph, const Camps& camps, const Deadline& deadline,
                   Cancellation& cancellation);

}  // namespace sygno
