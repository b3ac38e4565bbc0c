#include "agreement/agreement.hpp"

#include <algorithm>
#include <memory>

#include "agreement/panel.hpp"
#include "runtime/memory.hpp"
#include "runtime/parallel.hpp"

namespace sygno {
namespace {

// A task is a square of panels, so that the mirrored half is also written in runs of cache lines.
constexpr std::size_t kPanelsPerBlock = 4;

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

// Writes a tile's counts, and their mirror image, into a members x members matrix.
void store_tile(const std::uint32_t (&counts)[kPanelMembers][kPanelMembers], std::size_t top,
                std::size_t left, std::size_t members, std::int32_t* matrix) {
  auto store = [&](std::size_t height, std::size_t width) {
    for (std::size_t row = 0; row < height; ++row) {
      std::copy_n(counts[row], width, matrix + (top + row) * members + left);
    }
    for (std::size_t column = 0; column < width; ++column) {
      std::int32_t* mirrored = matrix + (left + column) * members + top;
      for (std::size_t row = 0; row < height; ++row) mirrored[row] = counts[row][column];
    }
  };
  if (left + kPanelMembers <= members) {
    store(kPanelMembers, kPanelMembers);  // constant sizes let the compiler vectorise
  } else {
    store(std::min(kPanelMembers, members - top), members - left);
  }
}

}  // namespace

PairCounts count_agreement(CastMatrix votes, const Sides& sides, Simd simd, int threads,
                           Cancellation& cancellation) {
  PairCounts counts{votes.members, new_counts(votes.members), new_counts(votes.members)};
  const Kernels kernels = kernels_for(simd);
  const std::size_t panels = divide_up(votes.members, kPanelMembers);
  const std::size_t words = divide_up(votes.rollcalls, kWordBits);
  const std::unique_ptr<PanelWord[]> packed(new PanelWord[panels * words]);
  auto panel = [&](std::size_t index) { return packed.get() + index * words; };

  const double packing = 2.0 * panels * words * kernels.nanoseconds_per_tile_word;
  parallel_for(panels, threads_for(packing, threads), cancellation, [&](std::size_t index) {
    pack_panel(votes, index * kPanelMembers, sides, kernels.pack, panel(index));
  });

  const std::size_t blocks = divide_up(panels, kPanelsPerBlock);
  auto count_block = [&](std::size_t block) {
    const std::size_t top = block / blocks * kPanelsPerBlock;
    const std::size_t left = block % blocks * kPanelsPerBlock;
    for (std::size_t i = top; i < std::min(top + kPanelsPerBlock, panels); ++i) {
      for (std::size_t j = std::max(i, left); j < std::min(left + kPanelsPerBlock, panels); ++j) {
        Tile tile{};
        kernels.count(panel(i), panel(j), words, tile);
        std::uint32_t same[kPanelMembers][kPanelMembers];
        for (std::size_t row = 0; row < kPanelMembers; ++row) {
          std::transform(tile.shared[row], tile.shared[row] + kPanelMembers, tile.differ[row],
                         same[row], std::minus());
        }
        store_tile(same, i * kPanelMembers, j * kPanelMembers, votes.members, counts.agree.get());
        store_tile(tile.shared, i * kPanelMembers, j * kPanelMembers, votes.members,
                   counts.shared.get());
      }
    }
  };
  parallel_for(blocks * blocks, threads_for(packing * panels / 4, threads), cancellation,
               count_block);
  return counts;
}

}  // namespace sygno
