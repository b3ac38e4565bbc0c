// PN centrality by conjugate gradients. B is never stored, since the weights' signs give it.
#include "centrality/signed.hpp"

#include <algorithm>
#include <bit>

#include "runtime/parallel.hpp"
#include "spectral/laplacian.hpp"

namespace sygno {
namespace {

std::uint64_t sign_bit(double weight) { return std::bit_cast<std::uint64_t>(weight) >> 63; }

// Returns a node's entry of (P - 2N) times the vector.
double tie_sum(const SignedGraph& graph, Node u, const double* vector) {
  static constexpr double kTieValues[] = {1, -2};
  return sum_row(graph.begin(u), graph.end(u), [&](Arc arc) {
    return kTieValues[sign_bit(graph.weights[arc])] * vector[graph.neighbors[arc]];
  });
}

}  // namespace

std::vector<std::int32_t> negative_degrees(const SignedGraph& graph) {
  // A running count over a block of arcs has no branch at each row's end, which is hard to predict.
  constexpr Arc kBlock = 2048;
  std::vector<std::int32_t> counts(graph.nodes());
  std::int32_t running[kBlock + 1], total = 0, earlier_rows = 0;
  Node u = 0;
  for (Arc first = 0, size; first < graph.arcs(); first += size) {
    size = std::min(kBlock, graph.arcs() - first);
    running[0] = total;
    for (Arc i = 0; i < size; ++i)
      running[i + 1] = total += static_cast<std::int32_t>(sign_bit(graph.weights[first + i]));
    for (; u < graph.nodes() && graph.end(u) <= first + size; ++u) {
      counts[u] = running[graph.end(u) - first] - earlier_rows;
      earlier_rows += counts[u];
    }
  }
  return counts;
}

std::vector<double> pn_scores(const SignedGraph& graph, double relative, int threads,
                              Cancellation& cancellation) {
  constexpr std::size_t kRowsPerTask = 256;
  const std::size_t nodes = graph.nodes();
  const double scale = 1 / std::max(2.0 * graph.nodes() - 2, 1.0);
  threads = threads_for(1.0 * graph.arcs() + 10.0 * graph.nodes(), threads);
  // From scores of 1, the first residual needs only the degrees.
  std::vector<double> scores(nodes, 1.0), residual(nodes), image(nodes);
  const std::vector<std::int32_t> negative = negative_degrees(graph);
  for (Node u = 0; u < graph.nodes(); ++u)
    residual[u] = scale * (graph.degree(u) - 3.0 * negative[u]);
  std::vector<double> direction = residual;
  double squares = dot(residual, residual.data());
  while (squares > relative * relative * graph.nodes()) {
    parallel_for(
        (nodes + kRowsPerTask - 1) / kRowsPerTask, threads, cancellation, [&](std::size_t task) {
          const std::size_t end = std::min(nodes, (task + 1) * kRowsPerTask);
          for (std::size_t u = task * kRowsPerTask; u < end; ++u)
            image[u] =
                direction[u] - scale * tie_sum(graph, static_cast<Node>(u), direction.data());
        });
    const double step = squares / dot(direction, image.data()), last_squares = squares;
    for (std::size_t u = 0; u < nodes; ++u) {
      scores[u] += step * direction[u];
      residual[u] -= step * image[u];
    }
    squares = dot(residual, residual.data());
    const double kept = squares / last_squares;
    for (std::size_t u = 0; u < nodes; ++u) direction[u] = residual[u] + kept * direction[u];
  }
  return scores;
}

}  // namespace sygno
