#include "clustering/dense_annealer.hpp"

#include <memory>
#include <ranges>

#include "clustering/dense_sweep.hpp"
#include "runtime/memory.hpp"

namespace sygno {
namespace {

// A net weight, less the noise of a draw, must fit in 16 bits. No draw is above 9.1.
constexpr double kMostNet = 24'000, kMostTemperature = 900;
// A sweep reads its draws from a random place in one table, which has this many places to start.
constexpr std::uint32_t kDrawOffsets = 4096;

struct RowSizes {
  double heaviest_side = 0;  // the most positive, or negative, weight at one node
  double mean_norm = 0;      // of the root of a row's summed squares
  double typical = 0;        // the median size of a sample of weights
};

RowSizes measure_rows(const SignedGraph& graph) {
  constexpr int kChains = 4;  // sums that do not wait for one another
  constexpr Arc kSamples = 255;
  RowSizes rows;
  for (Node u = 0; u < graph.nodes(); ++u) {
    double net[kChains] = {}, size[kChains] = {}, squares[kChains] = {};
    const auto weights = graph.weights_at(u);
    const auto add = [&](int chain, double weight) {
      net[chain] += weight;
      size[chain] += std::abs(weight);
      squares[chain] += weight * weight;
    };
    std::size_t i = 0;
    for (; i + kChains <= weights.size(); i += kChains) {
      for (int chain = 0; chain < kChains; ++chain) add(chain, weights[i + chain]);
    }
    for (; i < weights.size(); ++i) add(0, weights[i]);
    const auto sum = [](const double* chains) {
      return std::accumulate(chains, chains + kChains, 0.0);
    };
    rows.heaviest_side = std::max(rows.heaviest_side, (sum(size) + std::abs(sum(net))) / 2);
    rows.mean_norm += std::sqrt(sum(squares)) / graph.nodes();
  }
  std::vector<double> sample;
  for (Arc arc = 0; arc < graph.arcs(); arc += 1 + graph.arcs() / kSamples)
    sample.push_back(std::abs(graph.weights[arc]));
  std::ranges::sort(sample);
  rows.typical = sample[sample.size() / 2];
  return rows;
}

// In random order, each node joins the group that it agrees with most, or starts one.
void place_greedily(DenseState& state, Random& random) {
  clear_new_rows(state);
  for (const Node u : shuffled_nodes(state.nodes, random)) {
    const auto net = [&](int group) { return state.nets[group * state.width + u]; };
    const int group = std::ranges::max(std::views::iota(0, open_groups(state)), {}, net);
    state.gained += net(group);
    state.labels[u] = static_cast<std::int16_t>(group);
    std::int16_t* const nets = state.nets + group * state.width;
    std::transform(nets, nets + state.width, state.weights + u * state.width, nets,
                   std::plus<std::int16_t>());
    if (state.sizes[group]++ == 0) ++state.used;
    clear_new_rows(state);
  }
}

}  // namespace

std::optional<DenseAnnealer> DenseAnnealer::of(const SignedGraph& graph, Node most_groups,
                                               Simd simd) {
  static_assert(sizeof(Block) == kBlockNodes * sizeof(std::int16_t));
  const Node nodes = graph.nodes();
  if (graph.arcs() == 0 || nodes > kMostNet) return std::nullopt;
  const RowSizes rows = measure_rows(graph);
  // Rounding can add a half to each weight of a row.
  double scale = std::min((kMostNet - nodes / 2.0) / rows.heaviest_side,
                          kMostTemperature / (tuning::kDenseHot * rows.mean_norm));
  if (scale >= 1) scale = std::floor(scale);  // whole weights then stay exact

  DenseAnnealer annealer;
  annealer.nodes_ = nodes;
  annealer.most_groups_ = most_groups;
  annealer.simd_ = simd;
  annealer.row_norm_ = scale * rows.mean_norm;
  // An odd length keeps the rows of different groups from competing for the same cache lines.
  annealer.blocks_ = (nodes + kBlockNodes - 1) / kBlockNodes | 1;
  reserve_large(annealer.weights_, nodes * annealer.blocks_);
  annealer.weights_.resize(nodes * annealer.blocks_);
  double squared_errors = 0;
  for (Node u = 0; u < nodes; ++u) {
    auto* const row = reinterpret_cast<std::int16_t*>(&annealer.weights_[u * annealer.blocks_]);
    for (Arc arc = graph.begin(u), end = graph.end(u); arc < end; ++arc) {
      const double scaled = scale * graph.weights[arc];
      const int rounded = static_cast<int>(scaled + std::copysign(0.5, scaled));
      row[graph.neighbors[arc]] = static_cast<std::int16_t>(rounded);
      squared_errors += (scaled - rounded) * (scaled - rounded);
    }
  }
  annealer.exact_ = squared_errors == 0;
  if (std::sqrt(squared_errors / graph.arcs()) > tuning::kMostRoundingError * scale * rows.typical)
    return std::nullopt;

  Random random(0, 0);
  annealer.draws_.resize(kDrawOffsets + annealer.blocks_ * kBlockNodes);
  for (std::uint16_t& draw : annealer.draws_)
    draw = static_cast<std::uint16_t>(kDrawScale * random.exponential());
  return annealer;
}

double DenseAnnealer::sweep_work() const {
  constexpr double kMovingShare = 0.1;
  return kMovingShare * nodes_ * (tuning::kWorkPerDenseMove + tuning::kWorkPerVector * blocks_);
}

Labels DenseAnnealer::anneal(double work, Random& random, Meter& meter) const {
  // Few of the groups are ever opened, so their rows are left untouched until they are.
  const auto nets = std::make_unique_for_overwrite<Block[]>(most_groups_ * blocks_);
  std::vector<std::int16_t> labels(blocks_ * kBlockNodes), order(most_groups_);
  std::vector<int> sizes(most_groups_);
  std::iota(order.begin(), order.end(), std::int16_t{0});
  DenseState state{.nodes = nodes_,
                   .most_groups = most_groups_,
                   .width = blocks_ * kBlockNodes,
                   .weights = reinterpret_cast<const std::int16_t*>(weights_.data()),
                   .nets = reinterpret_cast<std::int16_t*>(nets.get()),
                   .labels = labels.data(),
                   .order = order.data(),
                   .sizes = sizes.data(),
                   .used = 0,
                   .cleared = 0,
                   .gained = 0};
  place_greedily(state, random);
  meter.add(nodes_ * (tuning::kWorkPerDenseMove + state.used + tuning::kWorkPerVector * blocks_));
  // A few heavy negative weights swell a row's norm, but do not hold a node in its group.
  const double hold = tuning::kNormPerHold * 2 * state.gained / nodes_;
  const double scale = state.used < most_groups_ ? std::min(row_norm_, hold) : row_norm_;

  std::vector<std::int16_t> best = labels;
  std::int64_t most_gained = state.gained;
  const auto sweep_once = [&](double temperature, std::int16_t least_gain) {
    const int moves = SYGNO_KERNEL_AT(simd_, sweep)(
        state, {draws_.data() + random.below(kDrawOffsets),
                static_cast<std::uint16_t>(kTemperatureScale * temperature), least_gain});
    const double vectors = blocks_ * (4.0 + state.used + moves);
    meter.add(tuning::kWorkPerVector * vectors + tuning::kWorkPerDenseMove * (1 + moves));
    if (state.gained > most_gained) {
      most_gained = state.gained;
      best = labels;
    }
    return moves;
  };
  const auto progress = meter.progress_over(work);
  for (double done = progress(); done < 1; done = progress())
    sweep_once(scale * std::lerp(tuning::kDenseHot, tuning::kDenseCold, done), 0);
  while (sweep_once(0, 1) > 0) {
  }
  return Labels(best.begin(), best.begin() + nodes_);
}

}  // namespace sygno
