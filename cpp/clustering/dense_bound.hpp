// A lower bound for CC on a dense graph.
//
// Every partition misplaces an edge of a triangle that has exactly one negative edge. A dense graph
// has so many that a greedy packing of them is better than a brief one of cycles of any length.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "graph/signed_graph.hpp"
#include "runtime/cancellation.hpp"
#include "runtime/memory.hpp"

namespace sygno {

// The positive weight that no triangle has used yet, and a bit for each edge that has any left.
class UnspentWeights {
 public:
  UnspentWeights(const SignedGraph& graph, Cancellation& cancellation)
      : words_((graph.nodes() + kBits - 1) / kBits),
        open_(words_ * graph.nodes()),
        weights_(large_vector<double>(place(graph.nodes(), 0))) {
    for (Node u = 0; u < graph.nodes(); ++u) {
      cancellation.check();
      for (Arc arc = graph.begin(u); arc < graph.end(u); ++arc) {
        const Node v = graph.neighbors[arc];
        open_[u * words_ + v / kBits] |= std::uint64_t{graph.weights[arc] > 0} << v % kBits;
        if (v < u) weights_[place(u, v)] = graph.weights[arc];
      }
    }
  }

  // Spends up to `wanted` on paths of two edges from u to v, and returns how much that was.
  double spend_between(Node u, Node v, double wanted) {
    double left = wanted, spent = 0;
    for (std::size_t word = 0; word < words_; ++word) {
      std::uint64_t shared = open_[u * words_ + word] & open_[v * words_ + word];
      for (; shared != 0; shared &= shared - 1) {
        const auto w = static_cast<Node>(word * kBits + std::countr_zero(shared));
        const double share = std::min({left, weights_[place(u, w)], weights_[place(v, w)]});
        spend(u, w, share);
        spend(v, w, share);
        spent += share;
        left -= share;
        if (left == 0) return wanted;
      }
    }
    return spent;
  }

 private:
  static constexpr std::size_t kBits = 64;

  static std::size_t place(std::size_t u, std::size_t v) {
    const std::size_t later = std::max(u, v);
    return later * (later - 1) / 2 + std::min(u, v);
  }

  void spend(Node u, Node v, double share) {
    const std::uint64_t used_up = (weights_[place(u, v)] -= share) == 0;
    open_[u * words_ + v / kBits] ^= used_up << v % kBits;
    open_[v * words_ + u / kBits] ^= used_up << u % kBits;
  }

  const std::size_t words_;  // in a row of bits
  std::vector<std::uint64_t> open_;
  std::vector<double> weights_;  // the matrix below its diagonal
};

// The bound is valid wherever the deadline stops the packing.
inline double pack_dense_triangles(const SignedGraph& graph, const Deadline& deadline,
                                   Cancellation& cancellation) {
  UnspentWeights unspent(graph, cancellation);
  double bound = 0;
  for (Node u = 0; u < graph.nodes() && !deadline.passed(); ++u) {
    cancellation.check();
    double of_row = 0;  // Summing each row apart loses less to rounding.
    for (Arc arc = graph.begin(u); arc < graph.end(u); ++arc) {
      if (graph.neighbors[arc] > u && graph.weights[arc] < 0)
        of_row += unspent.spend_between(u, graph.neighbors[arc], -graph.weights[arc]);
    }
    bound += of_row;
  }
  return bound;
}

}  // namespace sygno
