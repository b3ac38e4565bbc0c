// The steps of Louvain and Leiden between their moves. Indices are unsigned, as Numba prefers.
#include <cstring>
#include <thread>

#include "bindings/arrays.hpp"
#include "bindings/record.hpp"
#include "graph/aggregation.hpp"
#include "runtime/parallel.hpp"
#include "runtime/random.hpp"

namespace sygno {
namespace {

using Indices = Array<std::uint32_t>;

// Returns the labels as the kernels read them, once all are known to be less than `bound`.
std::span<const Node> checked_labels(const Indices& labels, Node bound) {
  // Without an early exit, the compiler can vectorize the check.
  unsigned faults = bound < 0;
  for (const std::uint32_t label : span_of(labels)) faults |= label >= static_cast<unsigned>(bound);
  require(faults == 0, "a label is out of range");
  return {reinterpret_cast<const Node*>(labels.data()), static_cast<std::size_t>(labels.size())};
}

Node renumber_in_place(Indices& labels) {
  const auto nodes = static_cast<Node>(labels.size());
  checked_labels(labels, nodes);
  return renumber({reinterpret_cast<Node*>(labels.mutable_data()), span_of(labels).size()}, nodes);
}

// Makes one run for each draw, which is a number from 0 up to 1.
Indices shuffle_by_draws(Node nodes, const Array<double>& given) {
  const auto draws = span_of(given);
  require(nodes == 0 || (nodes > 0 && !draws.empty()), "a draw is needed");
  Indices order(nodes);
  const auto place_of = [&](Node run) {
    require(draws[run] >= 0 && draws[run] < 1, "a draw is out of range");
    return static_cast<Node>(draws[run] * (run + 1));
  };
  shuffle_in_runs({reinterpret_cast<Node*>(order.mutable_data()), static_cast<std::size_t>(nodes)},
                  static_cast<Node>(draws.size()), nodes, place_of);
  return order;
}

// A range of groups that one thread aggregates, and the place of their arcs in the result.
struct Block {
  Node first, last;
  std::size_t begin, end;
};

// Cuts the groups into blocks that take about the same time to aggregate. Each block gets room
// for as many arcs as it can have after aggregation.
std::vector<Block> cut_into_blocks(std::span<const std::uint32_t> offsets,
                                   std::span<const Node> labels, Node count, std::size_t wanted) {
  std::vector<std::uint32_t> arcs(count);
  for (std::size_t u = 0; u < labels.size(); ++u) arcs[labels[u]] += offsets[u + 1] - offsets[u];
  std::vector<Block> blocks{{0, 0, 0, 0}};
  // Starting on a group takes about as long as reading this many arcs.
  constexpr std::size_t kArcsPerGroup = 16;
  const std::size_t work = offsets.back() + kArcsPerGroup * count;
  std::size_t passed = 0;
  for (Node group = 0; group < count; ++group) {
    if (passed * wanted > blocks.size() * work) {
      blocks.push_back({group, group, blocks.back().end, blocks.back().end});
    }
    passed += arcs[group] + kArcsPerGroup;
    blocks.back().last = group + 1;
    blocks.back().end += std::min<std::size_t>(arcs[group], count);
  }
  return blocks;
}

// Returns the rows of the groups, without the weight inside them.
py::object aggregate_rows(const Record<3>& rows, const Indices& given_offsets,
                          const Indices& given_neighbors, const Array<double>& given_weights,
                          const Indices& given_labels, Node count, int threads) {
  const auto offsets = span_of(given_offsets), neighbors = span_of(given_neighbors);
  const auto weights = span_of(given_weights);
  const auto labels = checked_labels(given_labels, count);
  unsigned falls = 0;
  for (std::size_t u = 1; u < offsets.size(); ++u) falls |= offsets[u] < offsets[u - 1];
  require(offsets.size() == labels.size() + 1 && falls == 0 && offsets.back() == neighbors.size() &&
              neighbors.size() == weights.size(),
          "the row offsets do not fit the entries");

  constexpr double kNanosecondsPerArc = 2;
  threads = threads_for(kNanosecondsPerArc * static_cast<double>(weights.size()), threads);
  std::vector<Block> blocks = cut_into_blocks(offsets, labels, count, threads);
  // Pages that are never written to cost nothing, so a loose upper limit will do.
  const auto most_arcs = static_cast<py::ssize_t>(blocks.back().end);
  Indices new_offsets(py::ssize_t{count} + 1), new_neighbors(most_arcs);
  Array<double> new_weights(most_arcs);
  std::uint32_t* const starts = new_offsets.mutable_data();
  std::uint32_t* const others = new_neighbors.mutable_data();
  double* const sums = new_weights.mutable_data();
  const auto aggregate_block = [&](Block& block, Cancellation& cancellation) {
    constexpr std::size_t kArcsBetweenChecks = 100'000;
    std::size_t end = block.begin, unchecked = 0;
    aggregate(
        GroupMembers(labels, block.first, block.last), count,
        [=, &unchecked, &cancellation](Node, Node u, auto add) {
          if ((unchecked += offsets[u + 1] - offsets[u]) > kArcsBetweenChecks) {
            unchecked = 0;
            cancellation.check();
          }
          for (std::size_t arc = offsets[u], last = offsets[u + 1]; arc < last; ++arc) {
            require(neighbors[arc] < labels.size(), "a neighbour is out of range");
            add(labels[neighbors[arc]], weights[arc]);
          }
        },
        [=, &end](Node group, std::span<const Node> reached, const double* weight_to) {
          for (const Node other : reached) {
            others[end] = other;
            sums[end++] = weight_to[other];
          }
          starts[group + 1] = static_cast<std::uint32_t>(reached.size());
        });
    block.end = end;
  };
  const auto arcs = interruptible([&](Cancellation& cancellation) {
    parallel_for(blocks.size(), threads, cancellation,
                 [&](std::size_t index) { aggregate_block(blocks[index], cancellation); });
    starts[0] = 0;
    std::partial_sum(starts, starts + count + 1, starts);
    for (const Block& block : std::span(blocks).subspan(1)) {
      const std::size_t length = block.end - block.begin;
      std::memmove(others + starts[block.first], others + block.begin, length * sizeof(*others));
      std::memmove(sums + starts[block.first], sums + block.begin, length * sizeof(*sums));
    }
    return static_cast<py::ssize_t>(starts[count]);
  });
  return rows(new_offsets, Indices(arcs, others, new_neighbors),
              Array<double>(arcs, sums, new_weights));
}

// The Numba kernels call this through its address while they wait for each other.
std::int64_t yield_thread() {
  std::this_thread::yield();
  return 0;
}

}  // namespace

void bind_levels(py::module_& module) {
  const Record rows(module, "sygno_fast._core.Rows", {"offsets", "neighbors", "weights"});
  module.attr("yield_address") = reinterpret_cast<std::intptr_t>(&yield_thread);
  module.def("renumber", &renumber_in_place, py::arg("labels").noconvert());
  module.def("shuffle_in_runs", &shuffle_by_draws);
  module.def("aggregate",
             [rows](const Indices& offsets, const Indices& neighbors, const Array<double>& weights,
                    const Indices& labels, Node count, int threads) {
               return aggregate_rows(rows, offsets, neighbors, weights, labels, count, threads);
             });
}

}  // namespace sygno
