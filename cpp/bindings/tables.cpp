#include "bindings/arrays.hpp"
#include "bindings/record.hpp"
#include "tables/integer_rows.hpp"
#include "tables/pivot.hpp"
#include "tables/row_splitter.hpp"
#include "tables/text_encoder.hpp"

namespace sygno {
namespace {

using Coded =
    std::pair<std::variant<Array<std::uint8_t>, Array<std::uint16_t>, Integers>, Integers>;

CodedColumn column(const Coded& coded) {
  return std::visit(
      [&](const auto& codes) { return CodedColumn{span_of(codes), span_of(coded.second)}; },
      coded.first);
}

template <class Code>
py::array narrowed(std::span<const std::int32_t> codes) {
  Array<Code> narrow(static_cast<py::ssize_t>(codes.size()));
  std::ranges::transform(codes, narrow.mutable_data(),
                         [](std::int32_t code) { return static_cast<Code>(code); });
  return narrow;
}

// The codes in the narrowest type that holds every code of their encoder.
py::array narrowest(std::span<const std::int32_t> codes, TextEncoder& encoder) {
  const std::size_t distinct = encoder.size();
  if (distinct < 1 << 8) return narrowed<std::uint8_t>(codes);
  return distinct < 1 << 16 ? narrowed<std::uint16_t>(codes) : narrowed<std::int32_t>(codes);
}

py::list texts_of(TextEncoder& encoder) {
  py::list found;
  for (const std::string& text : encoder.texts()) found.append(py::bytes(text));
  return found;
}

}  // namespace

void bind_tables(py::module_& module) {
  const Record split(module, "sygno_fast._core.SplitRows",
                     {"codes", "extra_lines", "n_rows", "n_lines", "open_quote", "wrong_width"});
  const Record pivoted(module, "sygno_fast._core.Pivoted", {"casts", "n_repeats", "conflict"});
  py::class_<TextEncoder>(module, "TextEncoder")
      .def(py::init())
      .def("encode",
           [](TextEncoder& encoder, const Integers& offsets, const Array<std::uint8_t>& bytes) {
             require(offsets.size() > 0, "offsets are needed");
             const TextCells cells{
                 span_of(offsets),
                 {reinterpret_cast<const char*>(bytes.data()), span_of(bytes).size()}};
             Integers codes(offsets.size() - 1);
             interruptible(
                 [&, first = codes.mutable_data()](auto&) { return encoder.encode(cells, first); });
             return narrowest(span_of(codes), encoder);
           })
      .def("texts", &texts_of);

  py::class_<RowSplitter>(module, "RowSplitter")
      .def(py::init([](char separator, std::size_t width, bool fill_short_rows,
                       std::vector<std::string> headers,
                       std::vector<std::vector<std::size_t>> groups) {
        return std::make_unique<RowSplitter>(
            Dialect{separator, width, fill_short_rows, std::move(headers)}, std::move(groups));
      }))
      .def("split",
           [split](RowSplitter& splitter, const py::bytes& piece) {
             const std::string_view text = piece;
             const SplitRows rows = interruptible([&](auto&) { return splitter.split(text); });
             py::list codes;
             for (std::size_t place = 0; place < rows.codes.size(); ++place) {
               codes.append(narrowest(rows.codes[place], splitter.encoders()[place]));
             }
             return split(codes, array_of(rows.extra_lines), rows.rows, rows.lines,
                          rows.fault == RowFault::kOpenQuote,
                          rows.fault == RowFault::kWidth ? rows.fields : 0);
           })
      .def("texts", [](RowSplitter& splitter) {
        py::list found;
        for (TextEncoder& encoder : splitter.encoders()) {
          std::string joined;
          for (const std::string& text : encoder.texts()) joined.append(text).push_back('\0');
          found.append(py::make_tuple(py::bytes(joined), encoder.size()));
        }
        return found;
      });

  module.def("read_integer_rows",
             [](const py::bytes& piece, char separator, std::size_t width,
                const std::vector<std::size_t>& columns) -> py::object {
               const std::string_view text = piece;
               const auto found = interruptible(
                   [&](auto&) { return read_integer_rows(text, separator, width, columns); });
               if (!found) return py::none();
               py::list arrays;
               for (const std::vector<std::int32_t>& column : *found)
                 arrays.append(array_of(column));
               return arrays;
             });

  // Returns None unless every value is a plain str that UTF-8 can hold.
  module.def("rank_texts", [](const py::list& values) -> py::object {
    std::vector<std::string_view> texts;
    texts.reserve(values.size());
    for (const py::handle value : values) {
      if (!PyUnicode_CheckExact(value.ptr())) return py::none();
      py::ssize_t size = 0;
      const char* const text = PyUnicode_AsUTF8AndSize(value.ptr(), &size);
      if (text == nullptr) {
        PyErr_Clear();
        return py::none();
      }
      texts.emplace_back(text, size);
    }
    TextRanks found = interruptible([&](auto& cancel) { return rank_texts(texts, cancel); });
    py::list ordered;
    for (const std::int32_t place : found.firsts) ordered.append(values[place]);
    return py::make_tuple(ordered, array_of(std::move(found.ranks)));
  });

  module.def("single_values", [](const Coded& key, const Coded& detail, std::size_t keys) {
    return array_of(single_values(column(key), column(detail), keys));
  });

  module.def("pivot", [pivoted](const Coded& member, const Coded& rollcall, const Coded& cast,
                                std::size_t members, std::size_t rollcalls) {
    auto casts = new_matrix<std::uint8_t>(members, rollcalls);
    const std::array columns{column(member), column(rollcall), column(cast)};
    const PivotReport report = interruptible([&, cells = casts.mutable_data()](auto&) {
      return pivot(columns[0], columns[1], columns[2], members, rollcalls, cells);
    });
    return pivoted(casts, report.repeats, report.conflict);
  });
}

}  // namespace sygno
