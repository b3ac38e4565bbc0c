#pragma once

#include "graph/structure.hpp"
#include "runtime/cancellation.hpp"

namespace sygno {

// Flips single nodes for as long as that lowers the frustrated weight, and returns that weight.
double descend(const SignedGraph& graph, Camps& camps, Cancellation& cancellation);

}  // namespace sygno
