#pragma once

#include "clustering/partition.hpp"
#include "graph/contraction.hpp"

namespace sygno {

// Improves a CC partition by moving whole pieces of groups, which merges and splits groups.
class Multilevel {
 public:
  Multilevel(Node most_groups, double rounding, Random& random, Meter& meter)
      : most_groups_(most_groups), rounding_(rounding), random_(random), meter_(meter) {}

  // The pieces are grown at random inside each group, and then pieces of pieces.
  Labels regroup(const SignedGraph& graph, const Labels& labels);

  // The pieces are those on which two partitions agree. The result is at least as good as `best`.
  Labels recombine(const SignedGraph& graph, const Labels& best, const Labels& other);

  // The pieces are ever larger clusters, held together by the heaviest positive edges in groups.
  Labels move_heavy_clusters(const SignedGraph& graph, Labels labels);

 private:
  bool has_time_to_contract(const SignedGraph& graph) const;
  Parts grow_pieces(const SignedGraph& graph, const Labels& labels);
  SignedGraph coarsen(const SignedGraph& graph, const Parts& parts);
  Labels move_parts(const SignedGraph& graph, const Labels& labels, const Parts& parts,
                    bool with_kicks);

  const Node most_groups_;
  const double rounding_;
  Random& random_;
  Meter& meter_;
};

}  // namespace sygno
