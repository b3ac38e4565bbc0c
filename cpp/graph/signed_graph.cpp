#include "graph/signed_graph.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <string>

#include "runtime/random.hpp"

namespace sygno {
namespace {

// Products such as a correlation matrix are symmetric only to the last few digits.
constexpr double kSymmetryTolerance = 1e-12;

[[noreturn]] void refuse(Node row, Node column, const std::string& fault) {
  throw std::invalid_argument("the weight in row " + std::to_string(row) + ", column " +
                              std::to_string(column) + " " + fault);
}

// Checks each row by itself, and returns whether every arc has a mirror image of the very same
// weight. Looking the images up would miss the cache at each. So a hash of each arc is added on one
// side of the diagonal and subtracted on the other, and the sum is 0 by chance once in 2^64.
bool check_rows(const SignedGraph& graph) {
  const std::uint64_t key = std::chrono::steady_clock::now().time_since_epoch().count();
  std::uint64_t imbalance = 0;
  if (graph.offsets.empty() || graph.offsets.front() != 0 ||
      !std::is_sorted(graph.offsets.begin(), graph.offsets.end()) ||
      static_cast<std::size_t>(graph.arcs()) != graph.neighbors.size() ||
      graph.neighbors.size() != graph.weights.size()) {
    throw std::invalid_argument("the row offsets do not fit the entries");
  }
  for (Node u = 0; u < graph.nodes(); ++u) {
    Node previous = -1;
    for (Arc arc = graph.begin(u); arc < graph.end(u); ++arc) {
      const Node v = graph.neighbors[arc];
      if (v <= previous || v >= graph.nodes() || v == u) refuse(u, v, "is out of place");
      check_weight(u, v, graph.weights[arc]);
      previous = v;
      const std::uint64_t ends = static_cast<std::uint64_t>(std::min(u, v)) << 32 | std::max(u, v);
      const auto weight = std::bit_cast<std::uint64_t>(graph.weights[arc]);
      imbalance += Random::mix(Random::mix(ends + key) + weight) * (2 * (u < v) - 1);
    }
  }
  return imbalance == 0;
}

}  // namespace

void refuse_weight(Node row, Node column, double weight) {
  refuse(row, column,
         std::isfinite(weight) ? "is outside 1e-100 to 1e100 in size; rescale the weights"
                               : "is NaN or infinite; use 0 for no edge");
}

void validate(SignedGraph& graph) {
  if (check_rows(graph)) return;
  const std::string asymmetric =
      "differs from its mirror image: the matrix must be symmetric (use (A + A.T) / 2, or "
      "as_digraph(A) for arcs, whose to_undirected merges opposite ones)";
  // Rows are visited in order, so each row's mirror entries are asked for in order too.
  std::vector<Arc> next(graph.offsets);
  for (Node u = 0; u < graph.nodes(); ++u) {
    for (Arc arc = next[u]; arc < graph.end(u); ++arc) {
      const Node v = graph.neighbors[arc];
      const Arc mirror = next[v]++;
      if (v < u || mirror == graph.end(v) || graph.neighbors[mirror] > u) refuse(u, v, asymmetric);
      if (graph.neighbors[mirror] < u) refuse(v, graph.neighbors[mirror], asymmetric);
      const double weight = graph.weights[arc];
      if (std::abs(weight - graph.weights[mirror]) > kSymmetryTolerance * std::abs(weight)) {
        refuse(u, v, asymmetric);
      }
      graph.weights[mirror] = weight;
    }
  }
}

Arc find_arc(const SignedGraph& graph, Node from, Node to) {
  // At most `to` neighbours come before it, and fewer only by the nodes that the row lacks. That
  // leaves few places to search in a dense graph.
  const Arc degree = graph.degree(from), skipped = std::max<Arc>(to - (graph.nodes() - degree), 0);
  Arc first = graph.begin(from) + skipped, count = std::min<Arc>(to, degree - 1) + 1 - skipped;
  // A binary search with no branch to mispredict.
  for (; count > 1; count -= count / 2)
    first += graph.neighbors[first + count / 2] <= to ? count / 2 : 0;
  return count > 0 && graph.neighbors[first] == to ? first : -1;
}

}  // namespace sygno
