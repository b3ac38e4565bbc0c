#include "frustration/descent.hpp"

#include <cmath>
#include <numeric>

namespace sygno {

double descend(const SignedGraph& graph, Camps& camps, Cancellation& cancellation) {
  require_one_per_node(graph, camps.size());
  // Each visit sums the node's edges afresh. Cached sums drift, and tied moves could then cycle.
  std::vector<double> frustrated(graph.nodes());
  std::vector<char> stale(graph.nodes(), true);
  for (bool moved = true; moved;) {
    moved = false;
    cancellation.check();
    for (Node u = 0; u < graph.nodes(); ++u) {
      if (!stale[u]) continue;
      stale[u] = false;
      double twice_for = 0, twice_against = 0;
      for (Arc arc = graph.begin(u); arc < graph.end(u); ++arc) {
        const double pull = graph.weights[arc] * camps[graph.neighbors[arc]];
        twice_for += std::abs(pull) + pull;
        twice_against += std::abs(pull) - pull;
      }
      if (camps[u] < 0) std::swap(twice_for, twice_against);
      frustrated[u] = twice_against / 2;
      if (twice_for >= twice_against * (1 - 0x1p-51 * graph.degree(u))) continue;
      camps[u] = static_cast<std::int8_t>(-camps[u]);
      frustrated[u] = twice_for / 2;
      for (Arc arc = graph.begin(u); arc < graph.end(u); ++arc) stale[graph.neighbors[arc]] = true;
      moved = true;
    }
  }
  return std::accumulate(frustrated.begin(), frustrated.end(), 0.0) / 2;
}

}  // namespace sygno
