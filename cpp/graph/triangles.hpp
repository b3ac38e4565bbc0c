#pragma once

#include <cstdint>

#include "graph/signed_graph.hpp"
#include "runtime/cancellation.hpp"
#include "runtime/simd.hpp"

namespace sygno {

// Fills the nodes x 4 matrix `counts` with each node's triangles of 0, 1, 2 and 3 negative edges.
void count_triangles(const SignedGraph& graph, Simd simd, int threads, Cancellation& cancellation,
                     std::int64_t* counts);

}  // namespace sygno
