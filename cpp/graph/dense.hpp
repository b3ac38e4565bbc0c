#pragma once

#include <algorithm>
#include <limits>

#include "graph/signed_graph.hpp"
#include "runtime/cancellation.hpp"
#include "runtime/memory.hpp"
#include "runtime/parallel.hpp"

namespace sygno {

constexpr std::size_t kRowsBetweenChecks = 64;  // Looking for Ctrl-C reads the clock.

// A graph with no nodes yet, and room for this many arcs.
inline SignedGraph graph_with_room(std::size_t arcs) {
  if (arcs > static_cast<std::size_t>(std::numeric_limits<Arc>::max())) {
    throw std::invalid_argument("a graph can have at most about a billion edges");
  }
  SignedGraph graph;
  reserve_large(graph.neighbors, arcs);
  reserve_large(graph.weights, arcs);
  return graph;
}

// Gives the graph its next node's neighbours, from that node's row of a matrix. Their weights go to
// `weights`, which may start at or before `row`, and their number is returned. `scratch` has one
// place for each node.
inline std::size_t append_neighbors(SignedGraph& graph, double* row, double* weights,
                                    std::vector<Node>& scratch) {
  row[graph.nodes()] = 0;
  Node* neighbors = scratch.data();
  std::size_t kept = 0;
  for (std::size_t v = 0; v < scratch.size(); ++v) {  // with no branch, which would be mispredicted
    const double weight = row[v];
    neighbors[kept] = static_cast<Node>(v);
    weights[kept] = weight;
    kept += weight != 0;
  }
  graph.neighbors.insert(graph.neighbors.end(), neighbors, neighbors + kept);
  graph.offsets.push_back(static_cast<Arc>(graph.neighbors.size()));
  return kept;
}

// The graph whose row u is written by fill_row(u, weights), with 0 for no edge. The diagonal is
// left out. Nothing is checked, and `most_arcs` is only how much room to start with.
template <class FillRow>
SignedGraph graph_of_rows(std::size_t nodes, std::size_t most_arcs, Cancellation& cancellation,
                          FillRow fill_row) {
  SignedGraph graph = graph_with_room(most_arcs);
  std::vector<Node> scratch(nodes);
  std::vector<double> row(nodes);
  for (std::size_t u = 0; u < nodes; ++u) {
    if (u % kRowsBetweenChecks == 0) cancellation.check();
    fill_row(u, row.data());
    const std::size_t kept = append_neighbors(graph, row.data(), row.data(), scratch);
    graph.weights.insert(graph.weights.end(), row.begin(), row.begin() + kept);
  }
  return graph;
}

// Touches each page of an empty vector's room, on several threads. Getting fresh memory from the
// system can take longer than filling it, and a vector would get it on one.
template <class T>
void claim_pages(std::vector<T>& values, int threads, Cancellation& cancellation) {
  constexpr std::size_t kPage = 1 << 12, kTask = 1 << 23;
  const std::size_t bytes = values.capacity() * sizeof(T);
  auto* const room = reinterpret_cast<unsigned char*>(values.data());
  parallel_for(bytes / kTask, threads, cancellation, [&](std::size_t task) {
    for (std::size_t at = 0; at < kTask; at += kPage) room[task * kTask + at] = 0;
  });
}

// The graph of a whole matrix, which fill_matrix(entries) writes in any order. It lies in the
// graph's own array of weights, and its gaps are then closed, so it needs no memory of its own.
template <class FillMatrix>
SignedGraph graph_of_entries(std::size_t nodes, int threads, Cancellation& cancellation,
                             FillMatrix fill_matrix) {
  SignedGraph graph = graph_with_room(nodes * nodes);
  claim_pages(graph.weights, threads, cancellation);
  claim_pages(graph.neighbors, threads, cancellation);
  graph.weights.resize(nodes * nodes);
  double* entries = graph.weights.data();
  fill_matrix(entries);
  std::vector<Node> scratch(nodes);
  for (std::size_t u = 0; u < nodes; ++u) {
    if (u % kRowsBetweenChecks == 0) cancellation.check();
    append_neighbors(graph, entries + u * nodes, entries + graph.arcs(), scratch);
  }
  graph.weights.resize(graph.arcs());
  if (graph.weights.size() < nodes * nodes / 4) graph.weights.shrink_to_fit();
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
