#pragma once

#include <algorithm>
#include <memory>

#include "agreement/agreement.hpp"
#include "agreement/panel.hpp"
#include "runtime/parallel.hpp"

namespace sygno {

// Members' sides, packed into panels, from which pairs are counted a tile at a time.
class PackedSides {
 public:
  PackedSides(CastMatrix votes, const Sides& sides, Simd simd, int threads,
              Cancellation& cancellation);

  std::size_t members() const { return members_; }

  // The counts for the panels whose first members are `top` and `left`.
  Tile count(std::size_t top, std::size_t left) const;

  // Writes how many roll calls each of the members from `first` to `last` shares with each member
  // from `first` on, row by row.
  void count_shared(std::size_t first, std::size_t last, std::int32_t* shared,
                    Cancellation& cancellation) const;

  // Calls visit(top, left) for each tile on or above the diagonal, on several threads.
  template <class Visit>
  void for_each_tile(int threads, Cancellation& cancellation, Visit visit) const {
    // A task is a square of tiles, so that the mirrored half is also written in runs of cache
    // lines.
    constexpr std::size_t kBlock = 4 * kPanelMembers;
    const std::size_t blocks = (members_ + kBlock - 1) / kBlock;
    const double panels = static_cast<double>(members_) / kPanelMembers;
    const int useful = threads_for(panels * panels / 2 * nanoseconds_per_tile_, threads);
    parallel_for(blocks * blocks, useful, cancellation, [&](std::size_t block) {
      const std::size_t first_row = block / blocks * kBlock, first_column = block % blocks * kBlock;
      const std::size_t bottom = std::min(first_row + kBlock, members_);
      const std::size_t right = std::min(first_column + kBlock, members_);
      for (std::size_t top = first_row; top < bottom; top += kPanelMembers) {
        for (std::size_t left = std::max(top, first_column); left < right; left += kPanelMembers)
          visit(top, left);
      }
    });
  }

 private:
  PanelWord* panel_of(std::size_t member) const {
    return panels_.get() + member / kPanelMembers * words_;
  }

  std::size_t members_, words_;
  std::unique_ptr<PanelWord[]> panels_;
  CountTile* count_;
  double nanoseconds_per_tile_;
};

// Writes a tile's values, and their mirror image, into a members x members matrix.
template <class Value, class Entry>
void store_tile(const Value (&values)[kPanelMembers][kPanelMembers], std::size_t top,
                std::size_t left, std::size_t members, Entry* matrix) {
  auto store = [&](std::size_t height, std::size_t width) {
    for (std::size_t row = 0; row < height; ++row) {
      Entry* own = matrix + (top + row) * members + left;
      for (std::size_t column = 0; column < width; ++column) own[column] = values[row][column];
    }
    for (std::size_t column = 0; column < width; ++column) {
      Entry* mirrored = matrix + (left + column) * members + top;
      for (std::size_t row = 0; row < height; ++row) mirrored[row] = values[row][column];
    }
  };
  if (left + kPanelMembers <= members) {
    store(kPanelMembers, kPanelMembers);  // constant sizes let the compiler vectorise
  } else {
    store(std::min(kPanelMembers, members - top), members - left);
  }
}

}  // namespace sygno
