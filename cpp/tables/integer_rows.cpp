#include "tables/integer_rows.hpp"

#include <algorithm>
#include <charconv>
#include <stdexcept>

namespace sygno {
namespace {

constexpr std::int32_t kLargest = 999'999'999;  // The difference of two such integers has 32 bits.

// Moves past the line's end, or returns false if there is none here.
bool skip_line_end(const char*& at, const char* end) {
  if (at != end && *at == '\r') ++at;
  return at == end || *at++ == '\n';
}

}  // namespace

std::optional<std::vector<std::vector<std::int32_t>>> read_integer_rows(
    std::string_view text, char separator, std::size_t width,
    std::span<const std::size_t> columns) {
  std::vector<std::vector<std::int32_t>> found(columns.size());
  std::vector<std::vector<std::int32_t>*> wanted(width);
  for (std::size_t place = 0; place < columns.size(); ++place) {
    if (columns[place] >= width) throw std::invalid_argument("a column is out of range");
    if (wanted[columns[place]] != nullptr) return std::nullopt;
    wanted[columns[place]] = &found[place];
  }
  const auto ends_cell = [&](char byte) {
    return byte == separator || byte == '"' || byte == '\r' || byte == '\n';
  };
  const char* const end = text.data() + text.size();
  for (const char* at = text.data(); width > 0 && at != end;) {
    for (std::size_t column = 0; column < width; ++column) {
      if (column > 0 && (at == end || *at++ != separator)) return std::nullopt;
      if (wanted[column] == nullptr) {
        at = std::find_if(at, end, ends_cell);
        continue;
      }
      std::int32_t number = 0;
      const auto [after, error] = std::from_chars(at, end, number);
      if (error != std::errc{} || number > kLargest || number < -kLargest) return std::nullopt;
      wanted[column]->push_back(number);
      at = after;
    }
    if (!skip_line_end(at, end)) return std::nullopt;
  }
  return found;
}

}  // namespace sygno
