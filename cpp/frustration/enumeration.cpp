// Places the nodes in order, and abandons a branch once its placed nodes cost as much as the best
// split so far. Costs are only ever added, so weights of very different sizes lose no precision.
#include "frustration/enumeration.hpp"

#include <algorithm>

namespace sygno {

Camps enumerate_splits(const SignedGraph& graph, const Camps& incumbent) {
  Camps best = incumbent, camps(graph.nodes(), 1);
  double least = frustrated_weight(graph, best);
  auto place = [&](auto& self, Node u, double cost) {
    if (cost >= least) return;
    if (u == graph.nodes()) {
      least = cost;
      best = camps;
      return;
    }
    double towards_plus = 0, towards_minus = 0;
    for (Arc arc = graph.begin(u); arc < graph.end(u) && graph.neighbors[arc] < u; ++arc) {
      const double pull = graph.weights[arc] * camps[graph.neighbors[arc]];
      towards_plus += std::max(pull, 0.0);
      towards_minus += std::max(-pull, 0.0);
    }
    camps[u] = 1;
    self(self, u + 1, cost + towards_minus);
    camps[u] = -1;
    self(self, u + 1, cost + towards_plus);
  };
  place(place, 1, 0.0);  // node 0 stays in camp +1: mirror images cost the same
  return best;
}

}  // namespace sygno
