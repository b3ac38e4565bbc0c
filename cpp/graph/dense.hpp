#pragma once

#include <algorithm>
#include <limits>

#include "graph/signed_graph.hpp"
#include "runtime/memory.hpp"

namespace sygno {

// The graph whose row u is written by fill_row(u, weights), with 0 for no edge. The diagonal is
// left out. Nothing is checked, and `most_arcs` is only how much room to start with.
template <class FillRow>
SignedGraph graph_of_rows(std::size_t nodes, std::size_t most_arcs, FillRow fill_row) {
  if (most_arcs > static_cast<std::size_t>(std::numeric_limits<Arc>::max())) {
    throw std::invalid_argument("a graph can have at most about a billion edges");
  }
  SignedGraph graph;
  reserve_large(graph.neighbors, most_arcs);
  reserve_large(graph.weights, most_arcs);
  std::vector<Node> neighbors(nodes);
  std::vector<double> weights(nodes);
  for (std::size_t u = 0; u < nodes; ++u) {
    fill_row(u, weights.data());
    weights[u] = 0;
    std::size_t kept = 0;
    for (std::size_t v = 0; v < nodes; ++v) {  // with no branch, which would be mispredicted
      const double weight = weights[v];
      neighbors[kept] = static_cast<Node>(v);
      weights[kept] = weight;
      kept += weight != 0;
    }
    graph.neighbors.insert(graph.neighbors.end(), neighbors.begin(), neighbors.begin() + kept);
    graph.weights.insert(graph.weights.end(), weights.begin(), weights.begin() + kept);
    graph.offsets.push_back(static_cast<Arc>(graph.neighbors.size()));
  }
  return graph;
}

// Writes convert(weight) for each edge into a nodes x nodes matrix, whose other entries stay.
template <class Entry, class Convert>
void write_matrix(const SignedGraph& graph, Entry* matrix, Convert convert) {
  for (Node u = 0; u < graph.nodes(); ++u, matrix += graph.nodes()) {
    const Node* neighbor = graph.neighbors.data() + graph.begin(u);
    for (const double weight : graph.weights_at(u)) matrix[*neighbor++] = convert(weight);
  }
}

}  // namespace sygno
