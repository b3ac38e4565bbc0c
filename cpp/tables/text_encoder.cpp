#include "tables/text_encoder.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace sygno {
namespace {

static_assert(std::endian::native == std::endian::little);
constexpr std::size_t kLongestInKey = 15;  // the sixteenth byte holds the length
constexpr std::size_t kSlotsPerText = 4;   // in the cache, where a second probe costs most
constexpr std::size_t kCachedSlots = 1 << 14;

// For each length, the bits of a key that a text of that length fills.
constexpr auto kFilledBits = [] {
  std::array<TextKey, kLongestInKey + 1> bits;
  for (std::size_t size = 1; size <= kLongestInKey; ++size) {
    bits[size] = bits[size - 1];
    (size > 8 ? bits[size].tail : bits[size].head) |= std::uint64_t{0xff} << 8 * ((size - 1) % 8);
  }
  return bits;
}();

std::uint64_t load(const char* bytes) {
  std::uint64_t word;
  std::memcpy(&word, bytes, 8);
  return word;
}

// Sixteen bytes must be readable from the start of the text.
inline TextKey key_of(std::string_view text) {
  const std::size_t size = text.size();
  if (size <= kLongestInKey) {
    return {load(text.data()) & kFilledBits[size].head,
            (load(text.data() + 8) & kFilledBits[size].tail) | std::uint64_t{size} << 56};
  }
  std::uint64_t hash = load(text.data() + size - 8) + size;
  for (std::size_t at = 8; at + 8 <= size; at += 8) {
    hash = (hash ^ hash >> 29) * 0xbf58476d1ce4e5b9 + load(text.data() + at);
  }
  return {load(text.data()), (hash ^ hash >> 32) | std::uint64_t{1} << 63};
}

TextKey key_of(std::string_view text, std::size_t readable) {
  if (readable > kLongestInKey) return key_of(text);
  char padded[kLongestInKey + 1] = {};
  text.copy(padded, text.size());
  return key_of({padded, text.size()});
}

}  // namespace

inline std::int32_t TextEncoder::code_of(std::string_view text, TextKey key) {
  for (std::size_t at = first_slot(key);; at = (at + 1) & (slots_.size() - 1)) {
    const Slot& slot = slots_[at];
    if (slot.code < 0) return add(key, text);
    if (slot.key == key && (text.size() <= kLongestInKey || texts_[slot.code] == text)) {
      return slot.code;
    }
  }
}

void TextEncoder::encode_padded(std::span<const std::string_view> rows, std::size_t width,
                                std::span<const std::size_t> columns, std::int32_t* codes) {
  const std::lock_guard turn(mutex_);
  const auto fill = [&](auto code_for) {
    for (std::size_t place = 0; place < columns.size(); ++place) {
      for (std::size_t cell = columns[place], at = place; cell < rows.size(); cell += width) {
        codes[at] = code_for(rows[cell], key_of(rows[cell]));
        at += columns.size();
      }
    }
  };
  // No branch depends on this first look at the slots, so its cache misses overlap.
  if (slots_.size() > kCachedSlots) {
    fill([&](std::string_view, TextKey key) { return slots_[first_slot(key)].code; });
  }
  fill([&](std::string_view text, TextKey key) { return code_of(text, key); });
}

std::size_t TextEncoder::encode(TextCells cells, std::int32_t* codes) {
  const std::lock_guard turn(mutex_);
  for (std::size_t cell = 0; cell + 1 < cells.offsets.size(); ++cell) {
    const std::size_t begin = cells.offsets[cell], end = cells.offsets[cell + 1];
    if (begin > end || end > cells.bytes.size()) throw std::invalid_argument("a bad offset");
    const std::string_view text(cells.bytes.data() + begin, end - begin);
    codes[cell] = code_of(text, key_of(text, cells.bytes.size() - begin));
  }
  return texts_.size();
}

std::int32_t TextEncoder::add(TextKey key, std::string_view text) {
  auto place = [&](Slot slot) {
    std::size_t at = first_slot(slot.key);
    while (slots_[at].code >= 0) at = (at + 1) & (slots_.size() - 1);
    slots_[at] = slot;
  };
  const auto code = static_cast<std::int32_t>(texts_.size());
  texts_.emplace_back(text);
  if (texts_.size() * (slots_.size() > kCachedSlots ? 2 : kSlotsPerText) > slots_.size()) {
    --shift_;
    for (const Slot slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (slot.code >= 0) place(slot);
    }
  }
  place({key, code});
  return code;
}

TextRanks rank_texts(std::span<const std::string_view> texts, Cancellation& cancellation) {
  // A radix sort on the first eight bytes leaves few texts to be compared in full.
  struct Entry {
    std::uint64_t start;
    std::int32_t place;
  };
  std::vector<Entry> order(texts.size()), next(texts.size());
  for (std::size_t place = 0; place < texts.size(); ++place) {
    order[place] = {0, static_cast<std::int32_t>(place)};
    texts[place].copy(reinterpret_cast<char*>(&order[place].start), 8);
  }
  for (int shift = 56; shift >= 0; shift -= 8) {
    std::array<std::size_t, 257> starts{};
    for (const Entry entry : order) ++starts[(entry.start >> shift & 0xff) + 1];
    if (std::ranges::max(starts) == order.size()) continue;
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (const Entry entry : order) next[starts[entry.start >> shift & 0xff]++] = entry;
    order.swap(next);
  }
  TextRanks found{{}, std::vector<std::int32_t>(texts.size())};
  std::uint16_t comparisons = 0;  // Each time that it wraps around, Ctrl-C is looked for.
  for (auto run = order.begin(); run != order.end();) {
    const auto end =
        std::find_if(run, order.end(), [&](Entry entry) { return entry.start != run->start; });
    std::sort(run, end, [&](Entry one, Entry other) {
      if (++comparisons == 0) cancellation.check();
      const int sign = texts[one.place].compare(texts[other.place]);
      return sign < 0 || (sign == 0 && one.place < other.place);
    });
    for (; run != end; ++run) {
      if (found.firsts.empty() || texts[found.firsts.back()] != texts[run->place]) {
        found.firsts.push_back(run->place);
      }
      found.ranks[run->place] = static_cast<std::int32_t>(found.firsts.size() - 1);
    }
  }
  return found;
}

}  // namespace sygno
