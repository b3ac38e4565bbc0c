#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <variant>
#include <vector>

namespace sygno {

// A column of a table: row r holds values[codes[r]].
struct CodedColumn {
  std::variant<std::span<const std::uint8_t>, std::span<const std::uint16_t>,
               std::span<const std::int32_t>>
      codes;
  std::span<const std::int32_t> values;
};

struct PivotReport {
  std::size_t repeats = 0;              // rows that said the same as an earlier one
  std::optional<std::size_t> conflict;  // the first row that contradicts an earlier one
};

// Writes a long table's casts into the members x roll calls matrix `casts`. A cell with no row
// gets 0. Throws std::invalid_argument on an index or a cast that is out of range.
PivotReport pivot(CodedColumn member, CodedColumn rollcall, CodedColumn cast, std::size_t members,
                  std::size_t rollcalls, std::uint8_t* casts);

// For each of `keys` values of `key`, the value that `detail` has in all of its rows: kNone if it
// has no row, and kSeveral if they differ.
constexpr std::int32_t kNone = -1, kSeveral = -2;
std::vector<std::int32_t> single_values(CodedColumn key, CodedColumn detail, std::size_t keys);

}  // namespace sygno
