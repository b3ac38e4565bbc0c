// Loops over the Python containers in which networkx, igraph and Sygno hold graphs and layouts. In
// Python these take longer than most of the algorithms that they serve.
#include "bindings/arrays.hpp"
#include "runtime/compiler.hpp"

namespace sygno {
namespace {

// A large graph's objects lie all over memory. They are visited in batches that fit in the cache,
// so that each step can prefetch what the next one needs.
constexpr std::size_t kBatch = 64;

void check_signals() {
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

void prefetch_entries(const py::dict& mapping) {
  const auto* entries =
      reinterpret_cast<const char*>(reinterpret_cast<PyDictObject*>(mapping.ptr())->ma_keys);
  SYGNO_PREFETCH(entries);
  SYGNO_PREFETCH(entries + 64);
}

// A dict itself, or a copy of any other mapping.
py::dict dict_of(py::handle mapping) { return py::reinterpret_borrow<py::object>(mapping); }

// The value of a plain int that is not negative, and a negative number for any other object.
std::int64_t number_of(py::handle node) {
  int overflow = 0;
  return PyLong_CheckExact(node.ptr()) ? PyLong_AsLongLongAndOverflow(node.ptr(), &overflow) : -1;
}

bool count_from_zero(const py::tuple& nodes) {
  std::int64_t expected = 0;
  for (const py::handle node : nodes)
    if (number_of(node) != expected++) return false;
  return true;
}

// Finds a node's position. Nodes that are their own positions need no table.
class NodePlaces {
 public:
  explicit NodePlaces(const py::tuple& nodes)
      : nodes_(nodes), numbered_(count_from_zero(nodes) ? py::ssize_t(nodes.size()) : 0) {}

  std::int32_t operator()(py::handle node) {
    const std::int64_t number = number_of(node);
    if (0 <= number && number < numbered_) return static_cast<std::int32_t>(number);
    if (table_.empty()) {
      std::int32_t place = 0;
      for (const py::handle each : nodes_) table_[each] = place++;
    }
    return table_[node].cast<std::int32_t>();
  }

 private:
  py::tuple nodes_;
  std::int64_t numbered_;
  py::dict table_;
};

py::tuple pair_of(py::handle given) {
  const py::tuple pair = py::reinterpret_borrow<py::object>(given);
  require(pair.size() == 2, "pairs are needed");
  return pair;
}

py::handle item_of(const py::tuple& pair, int side) { return PyTuple_GET_ITEM(pair.ptr(), side); }

// Mappings, such as the attributes of each edge, held as a column for each of their keys.
class Columns {
 public:
  Columns() = default;
  explicit Columns(const py::iterable& records) {
    for (const py::handle record : records) add(record);
    finish();
  }

  void add(py::handle record) {
    waiting_.push_back(py::reinterpret_borrow<py::object>(record));
    if (waiting_.size() == kBatch) finish();
  }

  // Takes in the records that `add` has left waiting.
  void finish() {
    check_signals();
    for (py::object& record : waiting_) {
      py::dict mapping = dict_of(record);
      prefetch_entries(mapping);
      record = std::move(mapping);
    }
    for (const py::object& record : waiting_) {
      std::size_t expected = 0;
      for (const auto [name, value] : py::reinterpret_borrow<py::dict>(record)) {
        Cell cell{rows_, py::reinterpret_borrow<py::object>(value)};
        const std::size_t place = place_of(name, expected);
        columns_[place].cells.push_back(std::move(cell));
        expected = place + 1;
      }
      ++rows_;
    }
    waiting_.clear();
  }

  std::size_t size() const { return rows_; }

  // In order of appearance.
  py::list names() const { return py::list(places_); }

  py::list values(const py::object& name, const py::object& missing) const {
    py::list values;
    if (places_.contains(name)) {
      for (const Cell& cell : columns_[places_[name].cast<std::size_t>()].cells) {
        while (values.size() < cell.row) values.append(missing);
        values.append(cell.value);
      }
    }
    while (values.size() < rows_) values.append(missing);
    return values;
  }

 private:
  struct Cell {
    std::size_t row;
    py::object value;
  };
  struct Column {
    py::object name;
    std::vector<Cell> cells;
  };

  // Most records have the same keys in the same order, which then need no look-up.
  std::size_t place_of(py::handle name, std::size_t expected) {
    if (expected < columns_.size() && name.is(columns_[expected].name)) return expected;
    const auto key = py::reinterpret_borrow<py::object>(name);
    if (!places_.contains(key)) {
      places_[key] = columns_.size();
      columns_.push_back({key, {}});
    }
    return places_[key].cast<std::size_t>();
  }

  std::vector<py::object> waiting_;
  std::vector<Column> columns_;
  py::dict places_;
  std::size_t rows_ = 0;
};

// The sources, targets and attributes of the edges in pairs of a node and its neighbours' mapping.
py::tuple adjacent_edges(const py::tuple& nodes, const py::iterable& adjacency, bool directed) {
  NodePlaces place_of(nodes);
  std::vector<std::int32_t> sources, targets;
  Columns attributes;
  std::vector<std::pair<std::int32_t, py::dict>> rows;
  const auto take_rows = [&] {
    for (const auto& [source, neighbors] : rows) {
      if (neighbors.size() > kBatch) continue;
      for (const auto [neighbor, record] : neighbors) SYGNO_PREFETCH(neighbor.ptr());
    }
    for (const auto& [source, neighbors] : rows) {
      for (const auto [neighbor, record] : neighbors) {
        const std::int32_t target = place_of(neighbor);
        if (!directed && target < source) continue;
        sources.push_back(source);
        targets.push_back(target);
        attributes.add(record);
      }
    }
    rows.clear();
  };
  for (const py::handle row : adjacency) {
    const py::tuple pair = pair_of(row);
    rows.emplace_back(place_of(item_of(pair, 0)), dict_of(item_of(pair, 1)));
    prefetch_entries(rows.back().second);
    if (rows.size() == kBatch) take_rows();
  }
  take_rows();
  attributes.finish();
  return py::make_tuple(array_of(sources), array_of(targets), std::move(attributes));
}

// The two columns of a list of pairs of positions. Each pair is replaced by None, since it is freed
// faster while it is in the cache.
py::tuple take_pairs(const py::list& pairs) {
  const std::size_t count = pairs.size();
  Integers first(count), second(count);
  std::int32_t* const columns[] = {first.mutable_data(), second.mutable_data()};
  for (std::size_t row = 0; row < count; ++row) {
    if (row % kBatch == 0) check_signals();
    const py::tuple pair = pair_of(py::object(pairs[row]));
    for (const int side : {0, 1}) {
      const std::int64_t place = number_of(item_of(pair, side));
      require(place >= 0 && place <= std::numeric_limits<std::int32_t>::max(),
              "positions are needed");
      columns[side][row] = static_cast<std::int32_t>(place);
    }
    pairs[row] = py::none();
  }
  return py::make_tuple(first, second);
}

// Raises TypeError or OverflowError for a value that is not a plain number.
Array<double> plain_numbers(const py::list& values) {
  std::vector<double> numbers;
  reserve_large(numbers, values.size());
  for (const py::handle value : values) {
    numbers.push_back(PyFloat_AsDouble(value.ptr()));
    if (numbers.back() == -1 && PyErr_Occurred()) throw py::error_already_set();
  }
  return array_of(numbers);
}

// Instances of a named tuple of two fields. They hold only numbers, so the garbage collector is
// told to pass over them; it would otherwise take most of the time.
py::list named_pairs(const py::type& kind, const Array<double>& given_first,
                     const Integers& given_second) {
  auto* type = reinterpret_cast<PyTypeObject*>(kind.ptr());
  const auto first = span_of(given_first);
  const auto second = span_of(given_second);
  require(PyType_IsSubtype(type, &PyTuple_Type) && first.size() == second.size(),
          "a kind of tuple and two arrays of one length are needed");
  py::list pairs;
  for (std::size_t row = 0; row < first.size(); ++row) {
    const py::tuple arguments = py::make_tuple(py::make_tuple(first[row], second[row]));
    const auto pair =
        py::reinterpret_steal<py::object>(PyTuple_Type.tp_new(type, arguments.ptr(), nullptr));
    if (!pair) throw py::error_already_set();
    PyObject_GC_UnTrack(pair.ptr());
    pairs.append(pair);
  }
  return pairs;
}

}  // namespace

void bind_containers(py::module_& module) {
  module.def("count_from_zero", &count_from_zero);
  module.def("adjacent_edges", &adjacent_edges);
  module.def("plain_numbers", &plain_numbers);
  module.def("named_pairs", &named_pairs);
  module.def("take_pairs", &take_pairs);
  py::class_<Columns>(module, "Columns")
      .def(py::init<const py::iterable&>())
      .def("__len__", &Columns::size)
      .def_property_readonly("names", &Columns::names)
      .def("values", &Columns::values, py::arg("name"), py::arg("missing") = py::none());
}

}  // namespace sygno
