#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace sygno {

// Reads these columns from rows of `width` cells, if they hold nothing but integers of at most nine
// digits and no cell has a quote. Most edge lists are that plain, and Arrow's general parser takes
// several times as long on them. Throws std::invalid_argument on a column that is out of range.
std::optional<std::vector<std::vector<std::int32_t>>> read_integer_rows(
    std::string_view text, char separator, std::size_t width, std::span<const std::size_t> columns);

}  // namespace sygno
