#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "graph/structure.hpp"
#include "runtime/cancellation.hpp"
#include "runtime/random.hpp"
#include "runtime/simd.hpp"

namespace sygno {

// A graph's weights, in the form that is fastest to anneal.
class Annealer {
 public:
  // Keeps a reference to `graph`, which needs an edge.
  Annealer(const SignedGraph& graph, Simd simd);

  // Anneals from random splits: one on a dense graph, and on a sparse one several side by side.
  // Returns the best few, in order. Each may be a flip or two from a local optimum.
  std::vector<Camps> run(std::int64_t sweeps, Random& random, const Deadline& deadline,
                         Cancellation& cancellation) const;

  // From now on a sparse graph gets one split too, and the time that this saves goes on cooling it
  // more slowly.
  void drop_replicas();

  // About how long a sweep takes.
  double nanoseconds_per_sweep() const;

  // Each row in its own scale, such that no sum of its weights overflows.
  struct Rows {
    std::vector<std::int16_t> weights;
    std::vector<float> scales;  // of each node's temperature
    std::vector<double> units;  // what 1 stands for in each row
  };

  // The same weights, each at the arc that points into its row.
  struct Columns {
    std::vector<std::int16_t> weights;
    std::vector<std::uint16_t> scales;
  };

 private:
  const SignedGraph& graph_;
  Simd simd_;
  std::variant<Rows, Columns, std::vector<float>, std::vector<std::int8_t>> weights_;
  double temperature_unit_ = 1;
};

}  // namespace sygno
