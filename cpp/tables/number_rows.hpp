#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace sygno {

// A column's place in each row, and whether it may hold more than integers.
using WantedColumn = std::pair<std::size_t, bool>;
using NumberColumn = std::variant<std::vector<std::int32_t>, std::vector<double>>;

// Reads these columns from rows of `width` cells, if no cell has a quote and they hold nothing but
// integers of at most nine digits, or reals of ordinary size. Most edge lists are that plain, and
// Arrow's general parser takes several times as long on them. Throws std::invalid_argument on a
// column that is out of range.
std::optional<std::vector<NumberColumn>> read_number_rows(std::string_view text, char separator,
                                                          std::size_t width,
                                                          std::span<const WantedColumn> columns);

}  // namespace sygno
