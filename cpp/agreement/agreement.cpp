#include "agreement/agreement.hpp"

#include <algorithm>
#include <memory>

#include "agreement/packed_sides.hpp"
#include "runtime/compiler.hpp"
#include "runtime/memory.hpp"
#include "runtime/parallel.hpp"

namespace sygno {
namespace {

struct Kernels {
  PackMember* pack;
  CountTile* count;
  double nanoseconds_per_tile_word;  // rough; only decides how many threads to start
};

Kernels kernels_for([[maybe_unused]] Simd simd) {
#if defined(SYGNO_X86)
  if (simd == Simd::kAvx512) return {pack_avx2, count_avx512, 10};
  if (simd == Simd::kAvx2) return {pack_avx2, count_avx2, 40};
#elif defined(SYGNO_NEON)
  if (simd == Simd::kNeon) return {pack_neon, count_neon, 50};
#endif
  return {pack_portable, count_portable, 200};
}

std::size_t divide_up(std::size_t count, std::size_t size) { return (count + size - 1) / size; }

// Left unset, so that the threads share the cost of first touching it.
std::unique_ptr<std::int32_t[]> new_counts(std::size_t members) {
  std::unique_ptr<std::int32_t[]> counts(new std::int32_t[members * members]);
  prefer_huge_pages(counts.get(), members * members * sizeof(std::int32_t));
  return counts;
}

void pack_panel(CastMatrix votes, std::size_t first_member, const Sides& sides, PackMember* pack,
                PanelWord* panel) {
  const std::size_t whole = votes.rollcalls / kWordBits, rest = votes.rollcalls % kWordBits;
  const std::size_t lanes = std::min(kPanelMembers, votes.members - first_member);
  if (lanes < kPanelMembers) std::fill_n(panel, whole + (rest > 0), PanelWord{});
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    const std::uint8_t* casts = votes.casts + (first_member + lane) * votes.rollcalls;
    pack(casts, whole, sides.data(), panel, lane);
    if (rest == 0) continue;
    std::uint8_t padded[kWordBits] = {};
    std::copy_n(casts + whole * kWordBits, rest, padded);
    pack(padded, 1, sides.data(), panel + whole, lane);
    panel[whole].took_part[lane] &= (std::uint32_t{1} << rest) - 1;
  }
}

}  // namespace

PackedSides::PackedSides(CastMatrix votes, const Sides& sides, Simd simd, int threads,
                         Cancellation& cancellation)
    : members_(votes.members), words_(divide_up(votes.rollcalls, kWordBits)) {
  const Kernels kernels = kernels_for(simd);
  const std::size_t panels = divide_up(members_, kPanelMembers);
  panels_.reset(new PanelWord[panels * words_]);
  count_ = kernels.count;
  nanoseconds_per_tile_ = words_ * kernels.nanoseconds_per_tile_word;
  const int useful = threads_for(2.0 * panels * nanoseconds_per_tile_, threads);
  parallel_for(panels, useful, cancellation, [&](std::size_t index) {
    const std::size_t first = index * kPanelMembers;
    pack_panel(votes, first, sides, kernels.pack, panel_of(first));
  });
}

Tile PackedSides::count(std::size_t top, std::size_t left) const {
  Tile tile{};
  count_(panel_of(top), panel_of(left), words_, tile);
  return tile;
}

void PackedSides::count_shared(std::size_t first, std::size_t last, std::int32_t* shared,
                               Cancellation& cancellation) const {
  const std::size_t corner = first - first % kPanelMembers;
  for (std::size_t top = corner; top < last; top += kPanelMembers) {
    for (std::size_t left = corner; left < members_; left += kPanelMembers) {
      cancellation.check();
      const Tile tile = count(top, left);
      for (std::size_t i = std::max(top, first); i < std::min(top + kPanelMembers, last); ++i) {
        for (std::size_t j = std::max(left, first); j < std::min(left + kPanelMembers, members_);
             ++j)
          shared[(i - first) * (members_ - first) + j - first] = tile.shared[i - top][j - left];
      }
    }
  }
}

PairCounts count_agreement(CastMatrix votes, const Sides& sides, Simd simd, int threads,
                           Cancellation& cancellation) {
  PairCounts counts{votes.members, new_counts(votes.members), new_counts(votes.members)};
  const PackedSides packed(votes, sides, simd, threads, cancellation);
  packed.for_each_tile(threads, cancellation, [&](std::size_t top, std::size_t left) {
    // The mirror image's rows are far apart, and arrive while the tile is counted.
    for (std::size_t row = left; row < std::min(left + kPanelMembers, votes.members); ++row) {
      const std::size_t last = row * votes.members + std::min(top + kPanelMembers - 1, row);
      SYGNO_PREFETCH(&counts.agree[last]);
      SYGNO_PREFETCH(&counts.shared[last]);
    }
    const Tile tile = packed.count(top, left);
    std::uint32_t same[kPanelMembers][kPanelMembers];
    for (std::size_t row = 0; row < kPanelMembers; ++row) {
      std::transform(tile.shared[row], tile.shared[row] + kPanelMembers, tile.differ[row],
                     same[row], std::minus());
    }
    store_tile(same, top, left, votes.members, counts.agree.get());
    store_tile(tile.shared, top, left, votes.members, counts.shared.get());
  });
  return counts;
}

}  // namespace sygno
