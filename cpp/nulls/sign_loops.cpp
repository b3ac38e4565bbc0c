// A closed walk whose edges are negative and positive in turn can have all its signs flipped
// without changing any node's negative degree. Such a loop is found by walking at random and
// flipping each edge on the way. Walking it backwards has the same number of choices at every step,
// so no pattern of signs is favoured over another.
#include "nulls/sign_loops.hpp"

#include <ranges>

#include "runtime/memory.hpp"

namespace sygno {
namespace {

constexpr int kLeastLoops = 5;  // One loop that does not close may use only its share of the steps.
constexpr std::size_t kStepsBetweenChecks = 1 << 16;
constexpr Arc kSlotsPerCacheLine = 5;

}  // namespace

SignLoops::SignLoops(Node nodes, std::span<const Node> ends, std::span<const std::uint8_t> negative)
    : rows_(nodes), slots_(large_vector<Slot>(ends.size())) {
  for (const Node node : ends) ++rows_[node].end;
  Arc begin = 0;
  for (Row& row : rows_) {
    row = {begin, begin, begin + row.end};
    begin = row.end;
  }
  std::vector<Row> unfilled(rows_);
  for (std::uint32_t edge = 0; edge < negative.size(); ++edge) {
    const bool is_negative = negative[edge];
    auto place_at = [&](Node node) {
      return is_negative ? rows_[node].first_positive++ : --unfilled[node].end;
    };
    const Node u = ends[2 * edge], v = ends[2 * edge + 1];
    const Arc at_u = place_at(u), at_v = place_at(v);
    slots_[at_u] = {v, at_v, edge, is_negative};
    slots_[at_v] = {u, at_u, edge, is_negative};
  }
  for (Node u = 0; u < nodes; ++u)
    starts_.insert(starts_.end(), rows_[u].first_positive - rows_[u].begin, u);
}

std::vector<std::uint8_t> SignLoops::advance(std::int64_t steps, std::int64_t enough_changes,
                                             std::uint64_t seed, Cancellation& cancellation) {
  Random random(seed, 0);
  Loop total{};
  while (total.steps < steps && total.changes < enough_changes && !starts_.empty()) {
    const Node start = starts_[random.below(static_cast<std::uint32_t>(starts_.size()))];
    const Loop loop = flip_loop(start, steps / kLeastLoops, random, cancellation);
    total.steps += loop.steps;
    total.changes += loop.changes;
  }
  return record_signs();
}

// Flips a loop that leaves `start` by a negative edge, or nothing if the walk has not closed after
// `most_steps`.
SignLoops::Loop SignLoops::flip_loop(Node start, std::int64_t most_steps, Random& random,
                                     Cancellation& cancellation) {
  Row& home = rows_[start];
  trail_.clear();
  const Arc first = home.begin + random.below(home.first_positive - home.begin);
  Slot step = slots_[first];
  exchange(first, --home.first_positive);
  std::int64_t changes = 0;
  while (true) {
    if (trail_.size() % kStepsBetweenChecks == 1) cancellation.check();
    const Row& turn = rows_[step.neighbor];
    changes += 2 * step.was_negative;
    step = leave(step.mirror, turn.first_positive, turn.end, random);
    changes -= 2 * step.was_negative;
    if (step.neighbor == start || std::ssize(trail_) >= most_steps) break;
    const Row& next = rows_[step.neighbor];
    step = leave(step.mirror, next.begin, next.first_positive, random);
  }
  if (step.neighbor == start) {
    swap_slots(step.mirror, home.first_positive);
  } else {
    for (const auto& [a, b] : trail_ | std::views::reverse) swap_slots(a, b);
    changes = 0;
  }
  ++home.first_positive;
  return {std::ssize(trail_), changes};
}

// Chooses among the edges from `begin` to `end` and the one just entered by, which now has their
// sign.
inline SignLoops::Slot SignLoops::leave(Arc entered, Arc begin, Arc end, Random& random) {
  // A short row lies around that edge, so it can be loaded while its bounds are still awaited.
  SYGNO_PREFETCH(slots_.data() + std::max(entered - kSlotsPerCacheLine, 0));
  SYGNO_PREFETCH(slots_.data() +
                 std::min<std::size_t>(entered + std::size_t{kSlotsPerCacheLine}, slots_.size()));
  const Arc drawn = begin + random.below(end - begin + 1);
  const Arc place = drawn == end ? entered : drawn;
  const Slot step = slots_[place];
  exchange(entered, place);
  return step;
}

inline void SignLoops::exchange(Arc a, Arc b) {
  swap_slots(a, b);
  trail_.emplace_back(a, b);
}

inline void SignLoops::swap_slots(Arc a, Arc b) {
  std::swap(slots_[a], slots_[b]);
  for (const Arc place : {a, b}) slots_[slots_[place].mirror].mirror = place;
}

std::vector<std::uint8_t> SignLoops::record_signs() {
  std::vector<std::uint8_t> negative(slots_.size() / 2);
  for (const Row row : rows_) {
    for (Arc place = row.begin; place < row.end; ++place) {
      Slot& slot = slots_[place];
      negative[slot.edge] = slot.was_negative = place < row.first_positive;
    }
  }
  return negative;
}

}  // namespace sygno
