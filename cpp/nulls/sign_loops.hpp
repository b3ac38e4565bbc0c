#pragma once

#include <utility>

#include "graph/signed_graph.hpp"
#include "runtime/cancellation.hpp"
#include "runtime/random.hpp"

namespace sygno {

// A Markov chain that moves the negative signs among the edges, so that every node keeps exactly
// its number of negative edges.
class SignLoops {
 public:
  // `ends` holds the two nodes of each edge in turn.
  SignLoops(Node nodes, std::span<const Node> ends, std::span<const std::uint8_t> negative);

  // Flips loops for about `steps` steps, or until `enough_changes` edges differ in sign from when
  // the call began. Returns whether each edge is now negative.
  std::vector<std::uint8_t> advance(std::int64_t steps, std::int64_t enough_changes,
                                    std::uint64_t seed, Cancellation& cancellation);

 private:
  // A node's edges, with the negative ones first. A walk enters a node by one sign and leaves by
  // the other, so flipping both edges only exchanges their places in the row.
  struct Row {
    Arc begin, first_positive, end;
  };
  struct Slot {
    Node neighbor;
    Arc mirror;  // the edge's place in the neighbour's row
    std::uint32_t edge : 31, was_negative : 1;
  };
  struct Loop {
    std::int64_t steps, changes;
  };

  Loop flip_loop(Node start, std::int64_t most_steps, Random& random, Cancellation& cancellation);
  Slot leave(Arc entered, Arc begin, Arc end, Random& random);
  void exchange(Arc a, Arc b);
  void swap_slots(Arc a, Arc b);
  std::vector<std::uint8_t> record_signs();

  std::vector<Row> rows_;
  std::vector<Slot> slots_;
  std::vector<Node> starts_;  // Each node appears once for each of its negative edges.
  std::vector<std::pair<Arc, Arc>> trail_;  // the exchanges of the walk so far
};

}  // namespace sygno
