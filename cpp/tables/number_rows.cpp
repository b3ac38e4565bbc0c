#include "tables/number_rows.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <stdexcept>

namespace sygno {
namespace {

constexpr std::ptrdiff_t kIntegerDigits = 9;   // The difference of two such integers has 32 bits.
constexpr std::ptrdiff_t kRealDigits = 19;     // So many fit in 64 bits.
constexpr std::ptrdiff_t kMostDecimals = 26;   // A few times 5^26 fits in 63 bits.
constexpr std::ptrdiff_t kExactDecimals = 22;  // A double holds 10^22 exactly.

constexpr auto kPowersOfFive = [] {
  std::array<std::int64_t, kMostDecimals + 1> powers{1};
  for (std::size_t k = 1; k < powers.size(); ++k) powers[k] = 5 * powers[k - 1];
  return powers;
}();

// The double nearest to digits / 10^decimals, or nothing in the rare cases that need more care.
// Apple's library has no std::from_chars for doubles, and std::strtod depends on the locale.
std::optional<double> nearest_double(std::uint64_t digits, std::ptrdiff_t decimals) {
  constexpr std::uint64_t kLeadingBit = std::uint64_t{1} << 52;
  if (decimals < 0 || decimals > kMostDecimals) return std::nullopt;
  if (decimals == 0 || digits == 0) return static_cast<double>(digits);
  const std::int64_t five = kPowersOfFive[decimals];
  const double guess = static_cast<double>(digits) / (static_cast<double>(five) * (1 << decimals));
  if (digits <= 2 * kLeadingBit && decimals <= kExactDecimals) return guess;

  // The guess is mantissa / 2^(shift + decimals), and is wrong by error / five of its last place.
  // That is at most 3, so the error is small enough to be found in arithmetic modulo 2^64.
  const auto bits = std::bit_cast<std::uint64_t>(guess);
  const std::uint64_t mantissa = kLeadingBit + bits % kLeadingBit;
  const std::ptrdiff_t shift = 1075 - static_cast<std::ptrdiff_t>(bits >> 52) - decimals;
  // Beside a power of two, the last place changes its size.
  if (shift < 0 || mantissa < kLeadingBit + 4 || mantissa > 2 * kLeadingBit - 4)
    return std::nullopt;
  const auto error =
      static_cast<std::int64_t>((shift < 64 ? digits << shift : 0) - mantissa * five);
  std::int64_t steps = 0;
  for (std::int64_t whole = 0; whole < 3; ++whole) {
    const std::int64_t halfway = whole * five + five / 2;  // There is no tie, since `five` is odd.
    steps += (error > halfway) - (error < -halfway);
  }
  return std::bit_cast<double>(bits + steps);
}

// A place in a text. A method that returns false has found something that it cannot read.
class Cursor {
 public:
  explicit Cursor(std::string_view text) : at_(text.data()), end_(text.data() + text.size()) {}

  bool done() const { return at_ == end_; }

  bool skip(char byte) {
    const bool found = !done() && *at_ == byte;
    at_ += found;
    return found;
  }

  bool skip_line_end() {
    skip('\r');
    return done() || skip('\n');
  }

  void skip_cell(char separator) {
    at_ = std::find_if(at_, end_, [=](char byte) {
      return byte == separator || byte == '"' || byte == '\r' || byte == '\n';
    });
  }

  bool read(std::int32_t& number) {
    const int sign = 1 - 2 * skip('-');
    std::uint64_t digits = 0;
    const std::ptrdiff_t count = append_digits(digits);
    if (count == 0 || count > kIntegerDigits) return false;
    number = sign * static_cast<std::int32_t>(digits);
    return true;
  }

  bool read(double& number) {
    const int sign = 1 - 2 * skip('-');
    std::uint64_t digits = 0;
    std::ptrdiff_t count = append_digits(digits), decimals = 0;
    if (count == 0 || count > kRealDigits) return false;
    if (skip('.')) {
      if (digits == 0) {  // Leading zeros take no room.
        for (count = 0; !done() && *at_ == '0'; ++at_) ++decimals;
      }
      const std::ptrdiff_t more = append_digits(digits);
      if (count + more > kRealDigits) return false;
      decimals += more;
    }
    std::int32_t exponent = 0;
    if (!done() && (*at_ == 'e' || *at_ == 'E')) {
      ++at_;
      if ((skip('+') && skip('-')) || !read(exponent)) return false;
    }
    const std::optional<double> size = nearest_double(digits, decimals - exponent);
    number = sign * size.value_or(0);
    return size.has_value();
  }

 private:
  // Returns how many digits there were.
  std::ptrdiff_t append_digits(std::uint64_t& digits) {
    const char* const start = at_;
    for (; !done() && *at_ >= '0' && *at_ <= '9'; ++at_) digits = 10 * digits + (*at_ - '0');
    return at_ - start;
  }

  const char* at_;
  const char* end_;
};

}  // namespace

std::optional<std::vector<NumberColumn>> read_number_rows(std::string_view text, char separator,
                                                          std::size_t width,
                                                          std::span<const WantedColumn> columns) {
  struct Destination {
    std::int32_t* integers = nullptr;
    double* reals = nullptr;
  };
  const std::size_t rows = std::ranges::count(text, '\n') + (!text.empty() && text.back() != '\n');
  if (rows * width > text.size() + 1) return std::nullopt;  // Some rows must be too short.
  std::vector<NumberColumn> found(columns.size());
  std::vector<Destination> destinations(width);
  for (std::size_t place = 0; place < columns.size(); ++place) {
    const auto [column, is_real] = columns[place];
    if (column >= width) throw std::invalid_argument("a column is out of range");
    Destination& to = destinations[column];
    if (to.integers || to.reals) return std::nullopt;
    if (is_real) {
      to.reals = found[place].emplace<std::vector<double>>(rows).data();
    } else {
      to.integers = found[place].emplace<std::vector<std::int32_t>>(rows).data();
    }
  }
  Cursor cursor(text);
  for (std::size_t row = 0; row < rows; ++row) {
    for (const Destination& to : destinations) {
      if (&to != destinations.data() && !cursor.skip(separator)) return std::nullopt;
      if (to.integers) {
        if (!cursor.read(to.integers[row])) return std::nullopt;
      } else if (to.reals) {
        if (!cursor.read(to.reals[row])) return std::nullopt;
      } else {
        cursor.skip_cell(separator);
      }
    }
    if (!cursor.skip_line_end()) return std::nullopt;
  }
  return found;
}

}  // namespace sygno
