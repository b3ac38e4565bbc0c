#pragma once

#include <memory>

#include "frustration/cycle_packing.hpp"
#include "frustration/triangle_packing.hpp"
#include "runtime/search.hpp"

namespace sygno {

struct Split {
  Camps camps;
  double value = std::numeric_limits<double>::infinity();
};

// Bounds one connected graph with packings of cycles, and decides how much work they are worth.
class Prover {
 public:
  struct Budget {
    double granted;  // arc visits that are spent even if the gap does not close
    double most;     // the limit on all the visits so far, however fast it closes
    int threads;
  };

  // Keeps references to all but `unit`, by which the values of two splits differ.
  Prover(const SignedGraph& graph, double unit, bool keeps_cycles, const SearchOptions& options,
         const Deadline& deadline, Cancellation& cancellation);

  // Tries the quick proof that suits a dense, nearly balanced graph, if this is one.
  void try_triangles(const Split& split);

  // Works on the bound, and improves the split where the prices show that it is wrong.
  void take_turn(Split& split, const Budget& budget);

  double packed() const;
  // The cycles whose amounts sum to `packed`. They need `keeps_cycles`.
  Cycles cycles() const;

 private:
  struct Progress {
    double work, packed;
  };

  bool proves(const Split& split) const;
  bool triangles_come_near(const Split& split) const;
  double frustrated_share(const Split& split) const;
  bool is_closing(const Split& split) const;
  void pack_triangles(const Split& split, double visits_per_arc);
  void repair(Split& split, double work);

  const SignedGraph& graph_;
  const double unit_;
  const bool keeps_cycles_;
  const SearchOptions& options_;
  const Deadline& deadline_;
  Cancellation& cancellation_;

  Triangles triangles_;
  double value_at_triangles_ = -1;
  std::unique_ptr<CyclePacking> packing_;
  double granted_ = 0;
  int rounds_at_repair_ = 0;       // when the prices last improved the split
  std::vector<Progress> history_;  // of the fractional packing, after each slice of work
};

}  // namespace sygno
