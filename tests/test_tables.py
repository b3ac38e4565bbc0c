"""Opening tables: splitting, decoding, types and the shared options."""

import csv
import datetime
import io
import random
import re

import openpyxl
import pandas as pd
import pytest
import rdata
from hypothesis import given
from hypothesis import strategies as st

import sygno_fast as sf
from forms import save
from sygno_fast import _core
from sygno_fast.io.files import write_csv
from sygno_fast.io.tables import Column, open_table, rows
from sygno_fast.io.tables.values import to_dates


def cells(source, typed=False, **options):
    """The rows, which must be the same column by column and as a block."""
    table = open_table(source, **options)
    columns = table.read(table.names, typed=typed).columns.values()
    found = [list(row) for row in zip(*(column.to_list() for column in columns), strict=True)]
    if typed or not table.typed:
        block = table.read_block()
        assert [[block.values[code] for code in row] for row in block.codes] == found
    return found


CELL = st.text('ab,;|"\n\r é佐', max_size=70).map(lambda text: f"x{text}x")


@given(
    table=st.lists(st.lists(CELL, min_size=3, max_size=3), min_size=1, max_size=30),
    separator=st.sampled_from(",;\t| "),
    ending=st.sampled_from(["\r\n", "\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_rows_are_split_as_python_wrote_them(
    tmp_path, monkeypatch, table, separator, ending, quoting
):
    monkeypatch.setattr(rows, "_PIECE_BYTES", 100)
    lines = []
    for row in (["a", "b", "c"], *table):
        csv.writer(line := io.StringIO(), delimiter=separator, quoting=quoting).writerow(row)
        lines.append(line.getvalue().removesuffix("\r\n"))
    assert (
        cells(save(tmp_path / "t.csv", ending.join(lines).encode()), separator=separator) == table
    )


@pytest.mark.parametrize("later", ["3,4,d\n", '3,4,"d"\n'])
@pytest.mark.parametrize("read", [cells, lambda path: sf.read_graph(path, weight=False)])
def test_an_open_quote_is_refused_with_its_line(tmp_path, read, later):
    text = "source,target,note\n" + "1,2,a\n" * 70 + '2,3,"b\n' + later
    with pytest.raises(ValueError, match="line 72: a quote is left open"):
        read(save(tmp_path / "t.csv", text))


def test_lines_are_counted_across_pieces_comments_and_line_breaks(tmp_path, monkeypatch):
    monkeypatch.setattr(rows, "_PIECE_BYTES", 16)
    path = save(tmp_path / "t.csv", "Title\na,b\n" + "x,1\n\n# note\n" * 9 + "y,2\n")
    assert open_table(path).read(["a"]).where(9) == "t.csv, line 30"
    save(path, b'a,b\n"x\ny",1\nz,2\n')
    assert open_table(path).read(["a"]).where(1) == "t.csv, line 4"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "windows-1252"])
def test_the_encoding_is_found_far_down(tmp_path, encoding):
    path = save(tmp_path / "t.csv", ("a,b\n" + "x,y\n" * 9000 + "Zoë,€\n").encode(encoding))
    assert cells(path)[-1] == ["Zoë", "€"]
    assert open_table(path).encoding == encoding


def test_other_encodings_must_be_named(tmp_path, capfd):
    path = save(tmp_path / "t.csv", "a,b\n佐藤,\n加藤,\n".encode("shift_jis"))
    with pytest.raises(ValueError, match="encoding="):
        cells(path)
    assert cells(path, encoding="shift_jis") == [["佐藤", ""], ["加藤", ""]]
    with pytest.raises(ValueError, match="no known encoding"):
        cells(path, encoding="runic")
    with pytest.raises(ValueError, match="encoding="):
        cells(save(path, "a,b\né,".encode() + "é\n".encode("windows-1252")))
    assert capfd.readouterr().err == ""


def test_a_repeated_header_is_skipped_unless_it_could_be_data(tmp_path):
    assert cells(save(tmp_path / "t.csv", "\ufeffa,b\n1,2\n".encode() * 2)) == [["1", "2"]] * 2
    assert cells(save(tmp_path / "t.csv", "0,1\n0,1\n")) == [["0", "1"]]


def test_short_rows_titles_footers_and_header_rows(tmp_path):
    path = save(tmp_path / "t.csv", "x,y,z\na,b,c\n,1,2\nd,e\nf,g,h\nSum,1,1\n\nEnd\n")
    with pytest.raises(ValueError, match=r"line 4: expected 3 .*short_rows='fill'.*skip_footer="):
        cells(path)
    options = {"skip_rows": 1, "header": 2, "skip_footer": 2, "short_rows": "fill"}
    assert cells(path, **options) == [["d", "e", ""], ["f", "g", "h"]]
    assert open_table(path, **options).names == ["a", "b 1", "c 2"]
    assert cells(path, **options | {"header": False})[0] == ["a", "b", "c"]


@pytest.mark.parametrize(
    "text",
    [
        ",a,b\n2,7,8\n0,8,9\n",
        '"","a","b"\n"1",7,8\n',
        '"a" "b"\n"1" 7 8\n"2" 8 9\n',
        "X,a,b\n1,7,8\n",
    ],
)
def test_row_numbers_are_recognised(tmp_path, text):
    table = open_table(save(tmp_path / "t.csv", text))
    assert [name for name in table.names if name != table.row_numbers] == ["a", "b"]


def workbook(path, *lines):
    book = openpyxl.Workbook()
    for line in lines:
        book.active.append(line)
    book.save(path)
    return path


def test_a_spreadsheet_keeps_its_types(tmp_path):
    row = [1, True, 1.125, "007", None, datetime.date(2020, 3, 4)]
    path = workbook(tmp_path / "t.xlsx", ["Title"], list("abcdef"), row, list("abcdef"), row)
    assert repr(cells(path, typed=True)) == repr([row, row])


def test_a_spreadsheets_error_is_refused_only_in_a_column_that_is_needed(tmp_path):
    top = ["member", "rollcall", "vote", "age"], ["Ana", 1, "yea", 40]
    path = workbook(tmp_path / "t.xlsx", *top, ["Bo", 1, "nay", "#REF!"])
    assert list(sf.read_votes(path).attributes["age"]) == [40, None]
    with pytest.raises(ValueError, match="cell C3: vote is the error #N/A"):
        sf.read_votes(workbook(path, *top, ["Bo", 1, "#N/A", 50]))


@pytest.mark.parametrize("rows", ["Bo,1,nay,extra", "Bo,1,perhaps", ",1,nay"])
def test_an_error_tells_apart_files_of_one_name(tmp_path, rows):
    paths = [tmp_path / year / "votes.csv" for year in ("2020", "2021")]
    for path, last in zip(paths, ("Cy,1,nay", rows), strict=True):
        path.parent.mkdir()
        path.write_text(f"member,rollcall,vote\nAna,1,yea\nDi,1,yea\n{last}\n")
    with pytest.raises(ValueError, match=r"2021.votes\.csv, line 4"):
        sf.read_votes(paths)


def test_texts_are_ranked_as_python_sorts_them():
    rng = random.Random(0)
    for letters in ("ab", "a\0é\uffff\U0001f600", "a\ud800"):
        texts = ["".join(rng.choices(letters, k=rng.randrange(20))) for _ in range(2000)]
        ordered, ranks = Column.of(texts).ranks
        assert ordered == sorted(set(texts))
        assert [ordered[rank] for rank in ranks] == texts


FRAME = pd.DataFrame({"name": ["Ana", "Bo"], "share": [1.125, None]})


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("t.parquet", FRAME.to_parquet),
        ("t.dta", lambda path: FRAME.to_stata(path, write_index=False)),
        ("t.rds", lambda path: rdata.write_rds(path, FRAME.astype({"name": object}))),
        ("t.rda", lambda path: rdata.write_rda(path, {"x": FRAME.astype({"name": object})})),
    ],
)
def test_typed_files(tmp_path, name, write):
    write(tmp_path / name)
    assert cells(tmp_path / name, typed=True) == [["Ana", 1.125], ["Bo", None]]
    with pytest.raises(ValueError, match="separator applies to text files"):
        cells(tmp_path / name, separator=",")
    with pytest.raises(ValueError, match="is cut off"):
        cells(save(tmp_path / name, (tmp_path / name).read_bytes()[:60]))


def test_an_r_file_with_several_tables_asks_for_one(tmp_path):
    rdata.write_rda(path := tmp_path / "t.rda", {"x": FRAME[["share"]], "y": FRAME[["share"]] * 2})
    with pytest.raises(ValueError, match=r"\['x', 'y'\].*sheet="):
        cells(path)
    assert cells(path, sheet="y") == [["2.25"]]


def test_an_unsupported_format_is_named(tmp_path):
    with pytest.raises(ValueError, match=r"\.json is not a supported format"):
        sf.read_votes(save(tmp_path / "votes.json", '[{"a": 1, "b": 2}]'))


@pytest.mark.parametrize(
    "text",
    [
        "2015-03-24T23:00:00-05:00",
        "24/03/2015",
        "3/24/15",
        "24-Mar-15",
        "Tuesday, March 24, 2015",
        "2015/3/24",
    ],
)
def test_dates(text):
    assert to_dates([text], None) == {text: datetime.date(2015, 3, 24)}


@pytest.mark.parametrize(
    "texts", [["03/04/2015"], ["13/04/2015", "04/13/2015"], ["2015"], ["March 2015"], ["150304"]]
)
def test_unclear_dates_ask_for_their_format(texts):
    with pytest.raises(ValueError, match="date_format="):
        to_dates(texts, None)


def test_topic_counts_keep_their_decimals(tmp_path):
    frame = pd.DataFrame({"entity": list("abc"), "topic": "x", "count": [1.125, 2.375, 3]})
    frame.to_csv(tmp_path / "t.csv")
    for network in (sf.topic_network(frame), sf.topic_network(tmp_path / "t.csv", decimal=".")):
        assert network.topics(["a"])["count"].tolist() == [1.125]
    with pytest.raises(ValueError, match="decimals or thousands"):
        sf.topic_network(tmp_path / "t.csv")
    with pytest.raises(ValueError, match=r"count is .0\.5"):
        sf.topic_network(save(tmp_path / "t.csv", "entity;topic;count\na;x;0.5\n"), decimal=",")


def test_numeric_tables_are_written_as_pandas_writes_them(tmp_path):
    table = pd.DataFrame(
        {"a": [1, -2, 1], "b": [1.0, float("nan"), 1e-17 / 3], "c": [True, False, True]}
    )
    write_csv(table, tmp_path / "table.csv")
    assert (tmp_path / "table.csv").read_text() == table.to_csv(index=False, lineterminator="\n")


@given(st.lists(st.sampled_from([*'017-,,,\n\n\r" x.', "\r\n", "1,2,3\n", "9" * 9]), max_size=12))
def test_integer_rows_are_read_only_if_plain(parts):
    text = "".join(parts)
    found = _core.read_integer_rows(text.encode(), ",", 3, [2, 0])
    plain = re.fullmatch(r'(-?\d+,[^",\r\n]*,-?\d+\r?(\n|\Z))*', text)
    cells = [line.split(",") for line in text.splitlines()] if plain else []
    expected = [[int(row[place]) for row in cells] for place in (2, 0)]
    if plain and all(abs(number) < 10**9 for column in expected for number in column):
        assert [column.tolist() for column in found] == expected
    else:
        assert found is None


def test_pieces_of_integers_and_of_other_numbers_join(tmp_path, monkeypatch):
    monkeypatch.setattr(rows, "_PIECE_BYTES", 1)
    path = save(tmp_path / "t.csv", f"a,b\n1,-1\n{2**40},0.5\n\n3,2\n")
    ids, weights = open_table(path).read_numbers(["a", "b"], ["int64", "float64"])
    assert (ids.tolist(), weights.tolist()) == ([1, 2**40, 3], [-1, 0.5, 2])
