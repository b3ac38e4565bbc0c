#include "spectral/laplacian.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <ranges>

#include "graph/structure.hpp"
#include "runtime/compiler.hpp"
#include "runtime/memory.hpp"
#include "runtime/parallel.hpp"

namespace sygno {
namespace {

constexpr std::size_t kColumnsPerByte = 5;
constexpr std::size_t kPatterns = 243;
constexpr std::size_t kBytesPerBlock = 8;  // their tables of sums fit the first-level cache
constexpr std::size_t kColumnsPerBlock = kColumnsPerByte * kBytesPerBlock;
constexpr double kLeastDenseShare = 0.2;
constexpr double kShiftMargin = 0.1;

std::size_t blocks_for(std::size_t nodes) {
  return (nodes + kColumnsPerBlock - 1) / kColumnsPerBlock;
}

// Block by block of columns, and row by row within a block. Empty if a weight is not +1 or -1.
std::vector<std::uint8_t> pack_signs(const SignedGraph& graph, int threads) {
  constexpr std::size_t kRowsPerTask = 64;
  const std::size_t nodes = graph.nodes(), blocks = blocks_for(nodes);
  std::vector<std::uint8_t> packed(blocks * nodes * kBytesPerBlock);
  std::atomic<bool> unit = true;
  Cancellation never;
  parallel_for((nodes + kRowsPerTask - 1) / kRowsPerTask, threads_for(graph.arcs(), threads), never,
               [&](std::size_t task) {
                 std::vector<std::uint8_t> digits(blocks * kColumnsPerBlock);
                 for (std::size_t u = task * kRowsPerTask;
                      u < std::min(nodes, (task + 1) * kRowsPerTask) && unit; ++u) {
                   std::ranges::fill(digits, 0);
                   std::uint8_t* const row = digits.data();
                   const Node* neighbor = graph.neighbors.data() + graph.offsets[u];
                   std::uint64_t other_bits = 0;
                   for (const double weight : graph.weights_at(static_cast<Node>(u))) {
                     const auto bits = std::bit_cast<std::uint64_t>(weight);
                     row[*neighbor++] = static_cast<std::uint8_t>(1 + (bits >> 63));
                     other_bits |= bits ^ std::bit_cast<std::uint64_t>(1.0);
                   }
                   if (other_bits << 1 != 0) unit = false;
                   // Byte b of a block holds its columns b, b + 8, ... b + 32, so eight are made at
                   // once.
                   for (std::size_t block = 0; block < blocks; ++block) {
                     std::uint64_t d[kColumnsPerByte];
                     std::memcpy(d, row + block * kColumnsPerBlock, sizeof d);
                     const std::uint64_t bytes = d[0] + 3 * d[1] + 9 * d[2] + 27 * d[3] + 81 * d[4];
                     std::memcpy(&packed[(block * nodes + u) * kBytesPerBlock], &bytes,
                                 sizeof bytes);
                   }
                 }
               });
  if (!unit) packed = {};
  return packed;
}

}  // namespace

Laplacian::Laplacian(const SignedGraph& graph, std::vector<double> diagonal,
                     std::vector<double> scale, double factor, bool preconditioned, int threads)
    : graph_(graph),
      diagonal_(std::move(diagonal)),
      scale_(std::move(scale)),
      factor_(factor),
      threads_(threads) {
  require_one_per_node(graph, diagonal_.size());
  if (!scale_.empty()) require_one_per_node(graph, scale_.size());
  if (graph.arcs() >= kLeastDenseShare * graph.nodes() * graph.nodes())
    signs_ = pack_signs(graph, threads);
  if (signs_.empty()) {
    if (preconditioned) span_tree();
  } else {
    least_diagonal_ = std::ranges::min(diagonal_);
    mean_diagonal_ = std::reduce(diagonal_.begin(), diagonal_.end()) / graph.nodes();
  }
}

void Laplacian::span_tree() {
  const Components found = find_components(graph_);
  tree_.reserve(found.order.size());
  for (const Node u : found.order) tree_.push_back({u, found.parent[u], 0, 0});
  // The rows are searched in the order in which they lie.
  parent_weights_.resize(graph_.nodes());
  for (Node u = 0; u < graph_.nodes(); ++u) {
    const Node parent = found.parent[u];
    if (u == parent) continue;
    parent_weights_[u] =
        factor_ * scale(u) * scale(parent) * graph_.weights[find_arc(graph_, u, parent)];
  }
  factor_tree(0);
}

// Returns whether the tree's matrix less `shift` is positive definite.
bool Laplacian::factor_tree(double shift) {
  // This share of the diagonal keeps a root's pivot from cancelling to nothing.
  constexpr double kLeastPivot = 1e-12;
  std::vector<double> pivots(diagonal_);
  for (Branch& branch : tree_ | std::views::reverse) {
    const double pivot = pivots[branch.node] - shift, weight = parent_weights_[branch.node];
    if (shift > 0 && pivot <= 0) return false;
    branch.inverse_pivot = 1 / std::max(pivot, kLeastPivot * diagonal_[branch.node]);
    branch.multiplier = weight * branch.inverse_pivot;
    pivots[branch.parent] -= weight * branch.multiplier;
  }
  return true;
}

void Laplacian::shift_tree(double value) {
  constexpr int kHalvings = 6;
  constexpr double kShareOfWay = 0.95;
  double low = 0, high = value;
  if (factor_tree(high)) low = high;
  for (int halving = 0; halving < kHalvings && low < high; ++halving) {
    const double middle = (low + high) / 2;
    (factor_tree(middle) ? low : high) = middle;
  }
  factor_tree(kShareOfWay * low);
}

void Laplacian::precondition(std::span<double> vector, double value) const {
  require_one_per_node(graph_, vector.size());
  if (elimination_) return elimination_->solve(vector);
  if (!signs_.empty()) {
    // Stopping short of the least entry keeps the search from fixing on one node.
    const double reach = std::min(value, least_diagonal_);
    const double shift = reach - kShiftMargin * (mean_diagonal_ - reach) - 1e-6 * mean_diagonal_;
    for (std::size_t u = 0; u < vector.size(); ++u) vector[u] /= diagonal_[u] - shift;
    return;
  }
  for (auto b = tree_.rbegin(); b != tree_.rend(); ++b)
    vector[b->parent] += b->multiplier * vector[b->node];
  for (const Branch& b : tree_)
    vector[b.node] = b.inverse_pivot * vector[b.node] + b.multiplier * vector[b.parent];
}

void Laplacian::apply(std::span<const double> vector, double* image,
                      Cancellation& cancellation) const {
  require_one_per_node(graph_, vector.size());
  if (signs_.empty() && scale_.empty())
    return multiply_rows(vector.data(), vector.data(), image, cancellation);
  auto scaled = large_vector<double>(blocks_for(vector.size()) * kColumnsPerBlock);
  for (std::size_t u = 0; u < vector.size(); ++u) scaled[u] = vector[u] * scale(u);
  if (signs_.empty()) return multiply_rows(vector.data(), scaled.data(), image, cancellation);
  multiply_signs(scaled.data(), image);
  for (std::size_t u = 0; u < vector.size(); ++u) image[u] = entry(u, vector[u], image[u]);
}

void Laplacian::multiply_rows(const double* given, const double* vector, double* image,
                              Cancellation& cancellation) const {
  constexpr std::size_t kRowsPerTask = 256;
  const std::size_t nodes = graph_.nodes();
  const Node* neighbors = graph_.neighbors.data();
  const double* weights = graph_.weights.data();
  const auto row_product = [=](std::size_t u, Arc first, Arc end) {
    if (end - first + std::size_t{1} == nodes)  // a full row needs no indices
      return dot({weights + first, u}, vector) +
             dot({weights + first + u, nodes - 1 - u}, vector + u + 1);
    return sum_row(first, end, [=](Arc arc) { return weights[arc] * vector[neighbors[arc]]; });
  };
  const int threads = threads_for(1.0 * graph_.arcs() + 10.0 * nodes, threads_);
  parallel_for(
      (nodes + kRowsPerTask - 1) / kRowsPerTask, threads, cancellation, [&](std::size_t task) {
        for (std::size_t u = task * kRowsPerTask; u < std::min(nodes, (task + 1) * kRowsPerTask);
             ++u)
          image[u] = entry(u, given[u], row_product(u, graph_.offsets[u], graph_.offsets[u + 1]));
      });
}

// Five entries of the vector have 243 signed sums. Each is made once, and looked up by every row.
void Laplacian::multiply_signs(const double* vector, double* product) const {
  const std::size_t nodes = graph_.nodes();
  std::fill_n(product, nodes, 0.0);
  double sums[kBytesPerBlock][kPatterns];
  for (const std::uint8_t* b = signs_.data(); b != signs_.data() + signs_.size();) {
    for (std::size_t byte = 0; byte < kBytesPerBlock; ++byte) {
      double* sum = sums[byte];
      sum[0] = 0;
      SYGNO_UNROLL(5)
      for (std::size_t digit = 0, made = 1; digit < kColumnsPerByte; ++digit, made *= 3) {
        const double entry = vector[byte + digit * kBytesPerBlock];
        for (std::size_t pattern = 0; pattern < made; ++pattern) {
          sum[made + pattern] = sum[pattern] + entry;
          sum[2 * made + pattern] = sum[pattern] - entry;
        }
      }
    }
    vector += kColumnsPerBlock;
    for (std::size_t u = 0; u < nodes; ++u, b += kBytesPerBlock) {
      product[u] += ((sums[0][b[0]] + sums[1][b[1]]) + (sums[2][b[2]] + sums[3][b[3]])) +
                    ((sums[4][b[4]] + sums[5][b[5]]) + (sums[6][b[6]] + sums[7][b[7]]));
    }
  }
}

}  // namespace sygno
