#include "tables/pivot.hpp"

#include <algorithm>
#include <stdexcept>

namespace sygno {
namespace {

constexpr std::uint8_t kNoRow = 255;

constexpr std::size_t kRowsAtOnce = 1024;

std::size_t rows_of(const CodedColumn& column) {
  return std::visit([](auto codes) { return codes.size(); }, column.codes);
}

void check_values(const CodedColumn& column, std::size_t limit) {
  for (const std::int32_t value : column.values) {
    if (static_cast<std::size_t>(value) >= limit)
      throw std::invalid_argument("a value is out of range");
  }
}

void look_up(const CodedColumn& column, std::size_t first, std::size_t count,
             std::uint32_t* values) {
  std::visit(
      [&](auto codes) {
        for (const std::size_t code : codes.subspan(first, count)) {
          if (code >= column.values.size()) throw std::invalid_argument("a code is out of range");
          *values++ = column.values[code];
        }
      },
      column.codes);
}

}  // namespace

PivotReport pivot(CodedColumn member, CodedColumn rollcall, CodedColumn cast, std::size_t members,
                  std::size_t rollcalls, std::uint8_t* casts) {
  const std::size_t rows = rows_of(member);
  if (rows_of(rollcall) != rows || rows_of(cast) != rows) {
    throw std::invalid_argument("the columns differ in length");
  }
  check_values(member, members);
  check_values(rollcall, rollcalls);
  check_values(cast, kNoRow);
  std::uint8_t* const end = casts + members * rollcalls;
  std::fill(casts, end, kNoRow);
  std::size_t repeats = 0;
  std::uint32_t who[kRowsAtOnce], when[kRowsAtOnce], how[kRowsAtOnce];
  for (std::size_t first = 0; first < rows; first += kRowsAtOnce) {
    const std::size_t count = std::min(kRowsAtOnce, rows - first);
    look_up(member, first, count, who);
    look_up(rollcall, first, count, when);
    look_up(cast, first, count, how);
    for (std::size_t row = 0; row < count; ++row) {
      std::uint8_t& cell = casts[who[row] * rollcalls + when[row]];
      if (cell != kNoRow) {
        if (cell != how[row]) return {repeats, first + row};
        ++repeats;
      }
      cell = static_cast<std::uint8_t>(how[row]);
    }
  }
  std::transform(casts, end, casts, [](std::uint8_t cell) { return cell == kNoRow ? 0 : cell; });
  return {repeats, std::nullopt};
}

std::vector<std::int32_t> single_values(CodedColumn key, CodedColumn detail, std::size_t keys) {
  const std::size_t rows = rows_of(key);
  if (rows_of(detail) != rows) throw std::invalid_argument("the columns differ in length");
  check_values(key, keys);
  std::vector<std::int32_t> found(keys, kNone);
  std::uint32_t owner[kRowsAtOnce], value[kRowsAtOnce];
  for (std::size_t first = 0; first < rows; first += kRowsAtOnce) {
    const std::size_t count = std::min(kRowsAtOnce, rows - first);
    look_up(key, first, count, owner);
    look_up(detail, first, count, value);
    for (std::size_t row = 0; row < count; ++row) {
      std::int32_t& held = found[owner[row]];
      const auto given = static_cast<std::int32_t>(value[row]);
      if (held != given) held = held == kNone ? given : kSeveral;
    }
  }
  return found;
}

}  // namespace sygno
