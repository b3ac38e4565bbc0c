#include "graph/arc_rows.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace sygno {

bool copy_if_tidy(const ArcRows& rows, Node* targets, double* weights) {
  const std::ptrdiff_t nodes = std::ssize(rows.offsets) - 1, arcs = std::ssize(rows.targets);
  if (nodes < 0 || rows.offsets.front() != 0 || rows.offsets.back() != arcs ||
      std::ssize(rows.weights) != arcs || !std::ranges::is_sorted(rows.offsets)) {
    return false;
  }
  // A loop for each row would mispredict its end. So all the targets that do not rise are counted
  // at once, and those that start a row are then excused.
  const Node* given = rows.targets.data();
  const auto limit = static_cast<std::uint32_t>(nodes);
  Arc falls = 0, out_of_range = arcs > 0 && static_cast<std::uint32_t>(given[0]) >= limit;
  if (arcs > 0) targets[0] = given[0];
  for (std::ptrdiff_t arc = 1; arc < arcs; ++arc) {
    targets[arc] = given[arc];
    falls += given[arc] <= given[arc - 1];
    out_of_range += static_cast<std::uint32_t>(given[arc]) >= limit;
  }
  for (std::ptrdiff_t u = 1; u < nodes; ++u) {
    const Arc start = rows.offsets[u];
    if (start > 0 && start < rows.offsets[u + 1]) falls -= given[start] <= given[start - 1];
  }
  double unusable = 0;  // As a double, this flag lets the loop be vectorised.
  for (std::ptrdiff_t arc = 0; arc < arcs; ++arc) {
    const double size = std::abs(weights[arc] = rows.weights[arc]);
    unusable = ((size > 0) & (size <= std::numeric_limits<double>::max())) ? unusable : 1;
  }
  return falls == 0 && out_of_range == 0 && unusable == 0;
}

}  // namespace sygno
