#include "graph/structure.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/memory.hpp"

namespace sygno {

Components find_components(const SignedGraph& graph) {
  const std::size_t nodes = graph.nodes();
  Components found{std::vector<Node>(nodes), Camps(nodes), {}, std::vector<Node>(nodes)};
  std::vector<Node>& queue = found.order;
  queue.reserve(nodes);
  auto reach = [&](Node node, Node from, int camp) {
    found.parent[node] = from;
    found.component[node] = found.count;
    found.camps[node] = static_cast<std::int8_t>(camp);
    queue.push_back(node);
  };
  for (Node root = 0; root < graph.nodes(); ++root) {
    if (found.camps[root] != 0) continue;
    reach(root, root, 1);
    // On a dense graph a row or two reach every node.
    for (std::size_t head = queue.size() - 1; head < queue.size() && queue.size() < nodes; ++head) {
      const Node u = queue[head];
      prefetch_rows(graph, std::span(queue).subspan(head));
      for (Arc arc = graph.begin(u); arc < graph.end(u); ++arc) {
        if (found.camps[graph.neighbors[arc]] != 0) continue;
        reach(graph.neighbors[arc], u, graph.weights[arc] > 0 ? found.camps[u] : -found.camps[u]);
      }
    }
    ++found.count;
  }
  return found;
}

// This is Afforest (Sutton, Ben-Nun and Barak, 2018). Two edges at each node join most of a giant
// component, whose other edges then need no look.
std::vector<Node> label_components(const SignedGraph& graph) {
  // A node's parent is a lower node of its component, or itself. It starts as the least neighbour.
  std::vector<Node> parent(graph.nodes());
  Node hub = 0;
  for (Node u = 0; u < graph.nodes(); ++u) {
    parent[u] = u;
    if (graph.degree(u) > 0) parent[u] = parent[std::min(u, graph.neighbors[graph.begin(u)])];
    if (graph.degree(u) > graph.degree(hub)) hub = u;
  }
  const auto root_of = [&](Node node) {
    Node root = parent[parent[node]];
    while (parent[root] != root) root = parent[root] = parent[parent[root]];
    return parent[node] = root;
  };
  const auto join = [&](Node u, Node v) {
    const Node one = root_of(u), other = root_of(v);
    if (one != other) parent[std::max(one, other)] = std::min(one, other);
  };
  for (Node u = 0; u < graph.nodes(); ++u) {
    if (graph.degree(u) > 0) join(u, graph.neighbors[graph.end(u) - 1]);
  }
  for (Node u = 0; u < graph.nodes(); ++u) {
    if (root_of(u) == root_of(hub)) continue;
    for (Arc arc = graph.begin(u); arc < graph.end(u); ++arc) {
      if (parent[graph.neighbors[arc]] != parent[u]) join(u, graph.neighbors[arc]);
    }
  }
  std::vector<Node>& labels = parent;
  for (Node u = 0, count = 0; u < graph.nodes(); ++u)
    labels[u] = parent[u] == u ? count++ : labels[parent[u]];
  return parent;
}

SignedGraph subgraph(const SignedGraph& graph, std::span<const Node> nodes,
                     std::span<const Node> places) {
  std::size_t most = 0;
  for (const Node u : nodes) most += graph.degree(u);
  SignedGraph part{{0}, large_vector<Node>(most), large_vector<double>(most)};
  Arc kept = 0;
  for (const Node u : nodes) {
    for (Arc arc = graph.begin(u); arc < graph.end(u); ++arc) {
      const Node place = places[graph.neighbors[arc]];
      part.neighbors[kept] = place;
      part.weights[kept] = graph.weights[arc];
      kept += place >= 0;
    }
    part.offsets.push_back(kept);
  }
  part.neighbors.resize(kept);
  part.weights.resize(kept);
  return part;
}

SignedGraph with_signs(const SignedGraph& graph, std::span<const std::uint8_t> negative) {
  if (2 * negative.size() != graph.weights.size())
    throw std::invalid_argument("one sign per edge is needed");
  SignedGraph copy{graph.offsets, large_copy(graph.neighbors), large_copy(graph.weights)};
  // A node's edges to higher nodes are met in order twice: in its own row, and then in theirs.
  std::vector<Arc> next_edge(graph.nodes());
  for (Node u = 0, edges = 0; u < graph.nodes(); ++u) {
    const Arc first_edge = edges;
    for (Arc arc = graph.begin(u), end = graph.end(u); arc < end; ++arc) {
      const Node v = graph.neighbors[arc];
      const Arc lower = -(v < u), edge = (next_edge[v] & lower) | (edges & ~lower);
      ++next_edge[v];
      edges += 1 + lower;
      copy.weights[arc] = std::copysign(copy.weights[arc], 0.5 - negative[edge]);
    }
    next_edge[u] = first_edge;
  }
  return copy;
}

double frustrated_weight(const SignedGraph& graph, const Camps& camps) {
  require_one_per_node(graph, camps.size());
  double total = 0;
  for (Node u = 0; u < graph.nodes(); ++u) {
    double twice = 0;
    for (Arc arc = graph.begin(u); arc < graph.end(u) && graph.neighbors[arc] < u; ++arc) {
      const double weight = graph.weights[arc];
      twice += std::abs(weight) - weight * (camps[u] * camps[graph.neighbors[arc]]);
    }
    total += twice / 2;
  }
  return total;
}

double weight_unit(const SignedGraph& graph) {
  std::int64_t unit = 0;
  for (const double weight : graph.weights) {
    if (std::abs(weight) > 0x1p52 || weight != static_cast<std::int64_t>(weight)) return 0;
    const auto whole = static_cast<std::int64_t>(weight);
    if (unit != 1 && (unit == 0 || whole % unit != 0)) unit = std::gcd(unit, whole);
  }
  return static_cast<double>(unit);
}

void put_larger_camps_first(const SignedGraph& graph, Camps& camps) {
  require_one_per_node(graph, camps.size());
  const Components found = find_components(graph);
  // Doubled, so that the first node's single extra vote only breaks ties.
  std::vector<std::int64_t> lead(found.count);
  for (Node u = 0, seen = 0; u < graph.nodes(); ++u) {
    const bool first = found.component[u] == seen;
    lead[found.component[u]] += (2 + first) * camps[u];
    seen += first;
  }
  for (Node u = 0; u < graph.nodes(); ++u) {
    if (lead[found.component[u]] < 0) camps[u] = static_cast<std::int8_t>(-camps[u]);
  }
}

bool is_balanced(const SignedGraph& graph) {
  Camps camps(graph.nodes());
  std::vector<Node> queue;
  for (Node root = 0; root < graph.nodes(); ++root) {
    if (camps[root] != 0) continue;
    camps[root] = 1;
    queue.assign(1, root);
    for (std::size_t head = 0; head < queue.size(); ++head) {
      const Node u = queue[head];
      prefetch_rows(graph, std::span(queue).subspan(head));
      for (Arc arc = graph.begin(u), end = graph.end(u); arc < end; ++arc) {
        const Node v = graph.neighbors[arc];
        const int wanted = camps[u] * (1 - 2 * std::signbit(graph.weights[arc]));
        if (camps[v] == wanted) continue;
        if (camps[v] != 0) return false;
        camps[v] = static_cast<std::int8_t>(wanted);
        queue.push_back(v);
      }
    }
  }
  return true;
}

bool satisfies(const SignedGraph& graph, const Camps& camps) {
  require_one_per_node(graph, camps.size());
  for (Node u = 0; u < graph.nodes(); ++u) {
    for (Arc arc = graph.begin(u); arc < graph.end(u); ++arc) {
      if (graph.weights[arc] * (camps[u] * camps[graph.neighbors[arc]]) < 0) return false;
    }
  }
  return true;
}

std::vector<double> absolute_degrees(const SignedGraph& graph) {
  std::vector<double> degrees(graph.nodes());
  for (Node u = 0; u < graph.nodes(); ++u) {
    const double* weights = graph.weights.data();
    degrees[u] = std::transform_reduce(weights + graph.begin(u), weights + graph.end(u), 0.0,
                                       std::plus(), [](double weight) { return std::abs(weight); });
  }
  return degrees;
}

double conflict_ceiling(const SignedGraph& graph, std::span<const double> degrees) {
  require_one_per_node(graph, degrees.size());
  double ceiling = 0;
  const double most = degrees.empty() ? 0 : std::ranges::max(degrees);
  for (Node u = 0; u < graph.nodes(); ++u) {
    if ((degrees[u] + most) / 2 <= ceiling) continue;
    for (Arc arc = graph.begin(u); arc < graph.end(u) && graph.neighbors[arc] < u; ++arc) {
      const double mean_degree = (degrees[u] + degrees[graph.neighbors[arc]]) / 2;
      ceiling = std::max(ceiling, mean_degree - std::abs(graph.weights[arc]));
    }
  }
  return ceiling;
}

void sum_group_weights(const SignedGraph& graph, std::span<const Node> groups, Node count,
                       double* sums) {
  require_one_per_node(graph, groups.size());
  std::fill_n(sums, std::size_t{4} * count, 0.0);
  for (Node u = 0; u < graph.nodes(); ++u) {
    const Node group = groups[u];
    if (group < 0 || group >= count) throw std::invalid_argument("a group is out of range");
    double net = 0, size = 0, net_inside = 0, size_inside = 0;
    for (Arc arc = graph.begin(u); arc < graph.end(u); ++arc) {
      const double weight = graph.weights[arc];
      const double inside = weight * static_cast<int>(groups[graph.neighbors[arc]] == group);
      net_inside += inside;
      size_inside += std::abs(inside);
      net += weight - inside;
      size += std::abs(weight - inside);
    }
    double* own = sums + std::size_t{4} * group;
    for (const double twice :
         {size_inside + net_inside, size_inside - net_inside, size + net, size - net})
      *own++ += twice / 2;
  }
}

Contradictions count_contradictions(const SignedGraph& graph,
                                    std::span<const std::int32_t> groups) {
  require_one_per_node(graph, groups.size());
  Contradictions counts{std::vector<std::int32_t>(groups.size()),
                        std::vector<std::int32_t>(groups.size())};
  for (Node u = 0; u < graph.nodes(); ++u) {
    if (groups[u] < 0) continue;
    std::int32_t across = 0, within = 0;
    for (Arc arc = graph.begin(u); arc < graph.end(u); ++arc) {
      const std::int32_t group = groups[graph.neighbors[arc]];
      const bool positive = graph.weights[arc] > 0;
      across += positive & (group != groups[u]) & (group >= 0);
      within += !positive & (group == groups[u]);
    }
    counts.positive_across[u] = across;
    counts.negative_within[u] = within;
  }
  return counts;
}

}  // namespace sygno
