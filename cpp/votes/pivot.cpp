#include "votes/pivot.hpp"

#include <algorithm>
#include <stdexcept>

namespace sygno {
namespace {

constexpr std::uint8_t kNoRow = 255;

std::size_t value_at(const CodedColumn& column, std::size_t row, std::size_t limit) {
  const auto code = static_cast<std::size_t>(column.codes[row]);
  if (code >= column.values.size() || static_cast<std::size_t>(column.values[code]) >= limit) {
    throw std::invalid_argument("a code or its value is out of range");
  }
  return column.values[code];
}

}  // namespace

PivotReport pivot(CodedColumn member, CodedColumn rollcall, CodedColumn cast, std::size_t members,
                  std::size_t rollcalls, std::uint8_t* casts) {
  const std::size_t rows = member.codes.size();
  if (rollcall.codes.size() != rows || cast.codes.size() != rows) {
    throw std::invalid_argument("the columns differ in length");
  }
  std::uint8_t* const end = casts + members * rollcalls;
  std::fill(casts, end, kNoRow);
  std::size_t repeats = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    std::uint8_t& cell =
        casts[value_at(member, row, members) * rollcalls + value_at(rollcall, row, rollcalls)];
    const auto value = static_cast<std::uint8_t>(value_at(cast, row, kNoRow));
    if (cell != kNoRow) {
      if (cell != value) return {repeats, row};
      ++repeats;
    }
    cell = value;
  }
  std::transform(casts, end, casts, [](std::uint8_t cell) { return cell == kNoRow ? 0 : cell; });
  return {repeats, std::nullopt};
}

}  // namespace sygno
