// Maximises the polarity x'Ax / x'x over x in {-1, 0, 1}. The state is x, the pull Ax on each node,
// and the two sums. A move gives one node its best label. Descents start from cut-offs of the
// leading eigenvector. The polarity of several components is a weighted mean of their own, so each
// is searched alone.
#include "clustering/polarity.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

#include "graph/structure.hpp"
#include "runtime/memory.hpp"
#include "runtime/parallel.hpp"
#include "runtime/random.hpp"
#include "runtime/search.hpp"
#include "spectral/lanczos.hpp"
#include "spectral/least_vector.hpp"

namespace sygno {
namespace {

// The residual may be this share of the longest row's length, which stands in for the eigenvalue.
constexpr double kResidual = 1e-7;
// Only long paths and grids need more, and for them the largest strength is a close bound.
constexpr int kMostIterations = 500;
// Most networks converge within this many steps, each of which keeps a vector.
constexpr int kLanczosSteps = 40;
// In rows this long, the mispredicted branch at the end no longer matters.
constexpr Arc kLongRow = 64;

std::int8_t sign_of(double value) { return value < 0 ? -1 : 1; }

class Groups {
 public:
  explicit Groups(const SignedGraph& graph)
      : graph_(graph), labels_(graph.nodes()), pulls_(graph.nodes()) {}

  const std::vector<std::int8_t>& labels() const { return labels_; }
  double polarity() const { return members_ > 0 ? agreement_ / members_ : 0; }

  void relabel(Node node, std::int8_t label) {
    const int change = label - labels_[node];
    agreement_ += 2 * change * pulls_[node];
    members_ += std::abs(label) - std::abs(labels_[node]);
    labels_[node] = label;
    for (Arc arc = graph_.begin(node), end = graph_.end(node); arc < end; ++arc)
      pulls_[graph_.neighbors[arc]] += change * graph_.weights[arc];
  }

  // A move raises the polarity r exactly if it raises x'Ax - r x'x. To that sum a member adds twice
  // the pull towards its side, less r, and a neutral node adds nothing.
  void descend(Cancellation& cancellation) {
    for (bool moved = true; moved;) {
      cancellation.check();
      moved = false;
      double price = polarity();
      for (Node node = 0; node < graph_.nodes(); ++node) {
        const double as_member = 2 * std::abs(pulls_[node]) - price;
        const double now = labels_[node] == 0 ? 0 : 2 * labels_[node] * pulls_[node] - price;
        if (std::max(as_member, 0.0) - now <= kRounding * std::abs(price)) continue;
        relabel(node, as_member > 0 ? sign_of(pulls_[node]) : 0);
        moved |= polarity() > price;
        price = polarity();
      }
    }
  }

 private:
  const SignedGraph& graph_;
  std::vector<std::int8_t> labels_;
  std::vector<double> pulls_;
  double agreement_ = 0;
  Node members_ = 0;
};

struct Leading {
  std::vector<double> vector;
  double upper_bound;
};

// The leading eigenvector of A is the least of I - A / s, where s is the largest strength.
Leading leading_eigenvector(const SignedGraph& graph, double most_strength, int threads,
                            Cancellation& cancellation) {
  const std::size_t nodes = graph.nodes();
  std::vector<double> vector(nodes), image(nodes);
  Random random(0, 0);
  double most_squares = 0;
  for (Node node = 0; node < graph.nodes(); ++node) {
    const auto row = graph.weights_at(node);
    const double squares = dot(row, row.data());
    most_squares = std::max(most_squares, squares);
    // The eigenvector's entries tend to be large where the rows are.
    vector[node] = std::sqrt(squares) * (static_cast<double>(random.bits()) * 0x1p-64 - 0.5);
  }
  const double tolerance = kResidual * std::sqrt(most_squares) / most_strength;
  const Laplacian matrix(graph, std::vector(nodes, 1.0), {}, 1 / most_strength, false, threads);
  double value = 0, residual = 0;
  const auto measure = [&] {
    matrix.apply(vector, image.data(), cancellation);
    value = dot(vector, image.data());
    for (std::size_t i = 0; i < nodes; ++i) image[i] -= value * vector[i];
    residual = std::sqrt(dot(image, image.data()));
  };
  vector =
      lanczos_least_vector(matrix, std::move(vector), tolerance / 2, kLanczosSteps, cancellation);
  measure();
  if (residual > tolerance) {
    vector = approach_least_vector(matrix, std::move(vector), 0, tolerance / 2, kMostIterations,
                                   cancellation);
    measure();
  }
  // A converged eigenvalue is within the residual of its estimate, and none exceeds s.
  const double share = residual <= tolerance ? std::min(1 - value + residual, 1.0) : 1;
  return {std::move(vector), share * most_strength};
}

// Sorts stably by one byte for each node.
template <class Key>
void sort_by_falling_byte(std::vector<Node>& nodes, Key key) {
  std::array<Node, 256> ends{};
  for (const Node node : nodes) ++ends[key(node)];
  std::exclusive_scan(ends.rbegin(), ends.rend(), ends.rbegin(), 0);
  std::vector<Node> sorted(nodes.size());
  for (const Node node : nodes) sorted[ends[key(node)]++] = node;
  nodes = std::move(sorted);
}

// Single precision is as fine as the eigenvector is accurate, and its bits sort as its values do.
std::vector<Node> by_falling_size(const std::vector<double>& vector) {
  std::vector<Node> order(vector.size());
  std::iota(order.begin(), order.end(), 0);
  for (int shift = 0; shift < 32; shift += 8) {
    sort_by_falling_byte(order, [&](Node node) {
      return std::bit_cast<std::uint32_t>(static_cast<float>(std::abs(vector[node]))) >> shift &
             255;
    });
  }
  return order;
}

// Returns a component with its nodes in the order of `members`, whose inverse is `places`. Each arc
// is written to the row of its far end, which leaves the rows sorted.
SignedGraph renumbered(const SignedGraph& graph, std::span<const Node> members,
                       std::span<const Node> places) {
  SignedGraph part;
  for (const Node node : members) part.offsets.push_back(part.offsets.back() + graph.degree(node));
  part.neighbors = large_vector<Node>(part.arcs());
  part.weights = large_vector<double>(part.arcs());
  std::vector<Arc> ends = part.offsets;
  for (Node place = 0; place < part.nodes(); ++place) {
    prefetch_rows(graph, members.subspan(place));
    for (Arc arc = graph.begin(members[place]), end = graph.end(members[place]); arc < end; ++arc) {
      const Arc back = ends[places[graph.neighbors[arc]]]++;
      part.neighbors[back] = place;
      part.weights[back] = graph.weights[arc];
    }
  }
  return part;
}

Groups heaviest_edge(const SignedGraph& graph) {
  Arc arc = 0;
  double most = 0;
  for (Arc other = 0; other < graph.arcs(); ++other) {
    if (std::abs(graph.weights[other]) <= most) continue;
    most = std::abs(graph.weights[other]);
    arc = other;
  }
  const auto row = std::ranges::upper_bound(graph.offsets, arc) - graph.offsets.begin() - 1;
  Groups groups(graph);
  groups.relabel(static_cast<Node>(row), 1);
  groups.relabel(graph.neighbors[arc], sign_of(graph.weights[arc]));
  return groups;
}

// Descends from the groups, and keeps the result if it beats `best`.
void descend_from(Groups groups, PolarizedGroups& best, Cancellation& cancellation) {
  groups.descend(cancellation);
  if (groups.polarity() > best.polarity) best = {groups.labels(), groups.polarity()};
}

// Starts from the eigenvector's best cut-off, and from half and twice as many nodes.
PolarizedGroups search_cut_offs(const SignedGraph& graph, const std::vector<double>& vector,
                                Cancellation& cancellation) {
  const std::vector<Node> order = by_falling_size(vector);
  cancellation.check();
  Groups swept(graph);
  Node best_size = 2;
  double best_cut_off = 0;
  for (Node size = 1; size <= graph.nodes(); ++size) {
    prefetch_rows(graph, std::span(order).subspan(size));
    swept.relabel(order[size - 1], sign_of(vector[order[size - 1]]));
    if (swept.polarity() <= best_cut_off) continue;
    best_cut_off = swept.polarity();
    best_size = size;
  }

  cancellation.check();
  PolarizedGroups best;
  Groups first_nodes(graph);
  Node size = 0;
  for (const std::int64_t halves : {1, 2, 4}) {
    const auto wanted = std::min<std::int64_t>(halves * best_size / 2, graph.nodes());
    for (; size < wanted; ++size) first_nodes.relabel(order[size], sign_of(vector[order[size]]));
    descend_from(first_nodes, best, cancellation);
  }
  return best;
}

// Starts from all nodes and from the heaviest edge, which finds groups that the eigenvector passes
// over because it sits on a hub.
PolarizedGroups search_extremes(const SignedGraph& graph, const std::vector<double>& vector,
                                Cancellation& cancellation) {
  PolarizedGroups best;
  Groups everyone(graph);
  for (Node node = 0; node < graph.nodes(); ++node) everyone.relabel(node, sign_of(vector[node]));
  descend_from(std::move(everyone), best, cancellation);
  descend_from(heaviest_edge(graph), best, cancellation);
  return best;
}

PolarizedGroups search_component(const SignedGraph& graph, double most_strength, int threads,
                                 Cancellation& cancellation) {
  cancellation.check();
  const Leading leading = leading_eigenvector(graph, most_strength, threads, cancellation);
  const std::array searches{search_cut_offs, search_extremes};
  std::array<PolarizedGroups, 2> found;
  parallel_for(found.size(), threads_for(4.0 * graph.arcs(), threads), cancellation,
               [&](std::size_t i) { found[i] = searches[i](graph, leading.vector, cancellation); });
  PolarizedGroups& best = *std::ranges::max_element(found, {}, &PolarizedGroups::polarity);
  best.upper_bound = leading.upper_bound;
  return std::move(best);
}

}  // namespace

PolarizedGroups maximize_polarity(const SignedGraph& graph, int threads,
                                  Cancellation& cancellation) {
  struct Component {
    std::vector<Node> members;
    double most_strength = 0;
  };
  const Components found = find_components(graph);
  cancellation.check();
  const std::vector<double> strengths = absolute_degrees(graph);
  std::vector<Component> components(found.count);
  std::vector<Node> places(graph.nodes());
  // In order of degree, the hubs share the cache and the rows' lengths can be predicted.
  std::vector<Node> order(graph.nodes());
  std::iota(order.begin(), order.end(), 0);
  sort_by_falling_byte(order, [&](Node node) { return std::min(graph.degree(node), kLongRow); });
  for (const Node node : order) {
    auto& [members, most_strength] = components[found.component[node]];
    places[node] = static_cast<Node>(members.size());
    members.push_back(node);
    most_strength = std::max(most_strength, strengths[node]);
  }
  cancellation.check();
  std::ranges::stable_sort(components, std::greater{}, &Component::most_strength);

  PolarizedGroups best{std::vector<std::int8_t>(graph.nodes())};
  std::span<const Node> best_members;
  for (const auto& [members, most_strength] : components) {
    // Neither a component's polarity nor its eigenvalues can exceed its largest strength.
    if (most_strength <= best.polarity) break;
    const PolarizedGroups own = components.size() == 1 && std::ranges::is_sorted(members)
                                    ? search_component(graph, most_strength, threads, cancellation)
                                    : search_component(renumbered(graph, members, places),
                                                       most_strength, threads, cancellation);
    best.upper_bound = std::max({best.upper_bound, own.upper_bound, own.polarity});
    if (own.polarity <= best.polarity) continue;
    for (const Node node : best_members) best.labels[node] = 0;
    for (const Node node : members) best.labels[node] = own.labels[places[node]];
    best_members = members;
    best.polarity = own.polarity;
  }
  return best;
}

}  // namespace sygno
