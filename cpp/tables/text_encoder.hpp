#pragma once

#include <cstdint>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/cancellation.hpp"

namespace sygno {

// Cell i is bytes[offsets[i] : offsets[i + 1]], as in an Arrow array.
struct TextCells {
  std::span<const std::int32_t> offsets;
  std::string_view bytes;
};

// A short text itself, or else its start and a hash. The last byte tells which, and the length.
struct TextKey {
  std::uint64_t head = 0, tail = 0;
  bool operator==(const TextKey&) const = default;
};

// Numbers a column's distinct texts as they appear. Arrow's own dictionary
// encoding takes as long as its parsing; most cells here are short enough to be their own hash.
class TextEncoder {
 public:
  // Writes a code for each cell, and returns how many distinct texts there are so far. Threads
  // take turns. Throws std::invalid_argument on offsets outside the bytes.
  std::size_t encode(TextCells cells, std::int32_t* codes);

  // The same for these columns of rows that have `width` cells each. Sixteen bytes must be
  // readable from the start of each cell.
  void encode_padded(std::span<const std::string_view> rows, std::size_t width,
                     std::span<const std::size_t> columns, std::int32_t* codes);

  std::size_t size() {
    const std::lock_guard turn(mutex_);
    return texts_.size();
  }

  std::vector<std::string> texts() {
    const std::lock_guard turn(mutex_);
    return texts_;
  }

 private:
  struct Slot {
    TextKey key;
    std::int32_t code = -1;
  };

  std::size_t first_slot(TextKey key) const {
    return ((key.head ^ key.tail * 0xbf58476d1ce4e5b9) * 0x9e3779b97f4a7c15) >> shift_;
  }
  std::int32_t code_of(std::string_view text, TextKey key);
  std::int32_t add(TextKey key, std::string_view text);

  std::mutex mutex_;
  int shift_ = 56;
  std::vector<Slot> slots_ = std::vector<Slot>(256);
  std::vector<std::string> texts_;
};

struct TextRanks {
  std::vector<std::int32_t> firsts;  // Where each distinct text first occurs, in rising order.
  std::vector<std::int32_t> ranks;   // The place of each text among the distinct ones.
};

// Orders texts by their bytes, which for UTF-8 is the order of their code points.
TextRanks rank_texts(std::span<const std::string_view> texts, Cancellation& cancellation);

}  // namespace sygno
