"""Delimited text and workbooks as tables of cells: separator detection, empty rows, padding and number formats."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any

from exactscat.arithmetic.radical import Radical
from exactscat.errors import InputError, LimitError
from exactscat.parsing.binary_files import read_workbook
from exactscat.parsing.normalization import normalize_text, quote_text
from exactscat.parsing.numbers import parse_number
from exactscat.support.file_io import PathLike, read_text

_SAMPLE_LINES = 200
# Without a space after it, # may also be a heading or start a cell such as #N/A.
_COMMENT = re.compile(r"\s*(?:#+(?=\s|$|(?:chi|χ|trivial|element|\())|##+)(.*)")
_FORMULA_ESCAPE = re.compile(r"^'(?='*\s*[=+@-])")
_MARKDOWN_SYNTAX = re.compile(r"\s*```|\s*\|[\s|:-]*-[\s|:-]*$")
_ENCLOSED = re.compile(r'"[^"]*"|\([^()]*\)|\[[^][]*\]|\{[^{}]*\}')
_GROUPED = r"[+-]?[1-9]\d{{0,2}}(?:{0}\d{{3}})+"
_THOUSANDS = {
    mark: re.compile(_GROUPED.format(re.escape(mark)) + rf"(?:{re.escape(decimal)}\d+)?")
    for mark, decimal in (",.", ".,")
}
_SPACED_THOUSANDS = re.compile(_GROUPED.format("[ ']") + r"(?:[.,]\d+)?")
_MALFORMED_NUMBER = re.compile(
    r"[+\-−]?(nan|inf|infinity|n/?a|null|none)|#[A-Z/0]+[!?]?|[^a-z\d]*\d[^a-z]*", re.IGNORECASE
)
_UNSTYLED = re.compile(r"-?\d+(/\d+|\.(?!\d{3}$)\d+(e[+-]\d+)?([+-][\d.]+(e[+-]\d+)?[ij])?)?", re.ASCII)
_REMARKS = re.compile(r"(remark|note|comment|description)s?", re.IGNORECASE)
_DATE = re.compile(r"\d{1,4}([/-])\d{1,2}\1\d{2,4}|\d{1,2}\.\d{1,2}\.\d{2,4}|\d{1,2}[-. ]+[A-Z][a-z]{2}(-\d+)?")
_CLOCK_TIME = re.compile(r"\d{1,2}:\d\d(:\d\d(\.\d+)?)?")
_TIMESTAMP = re.compile(rf"(?:{_DATE.pattern})([ T]{_CLOCK_TIME.pattern}(Z|[+-]\d\d:?\d\d)?)?")


@dataclass(frozen=True)
class Row:
    """The stripped cells of one row, up to the last that is not empty, and the line on which it ends."""

    line: int
    cells: list[str]
    starts_with_quote: bool = False

    def get_cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class DelimitedTable:
    """The rows of a file that are not empty. In messages, `source` names the file and `unit` is the word for a row.

    `comments` holds the lines that start with `#`, each as one cell without the `#`.
    """

    source: str
    rows: list[Row]
    separator: str = ","
    unit: str = "line"
    comments: list[Row] = field(default_factory=list)
    _value_cache: dict[str, Radical] = field(default_factory=dict, repr=False, compare=False)
    _non_number_cache: set[str] = field(default_factory=set, repr=False, compare=False)

    @staticmethod
    def from_rows(source: str, rows: list[list[str]], unit: str = "row") -> DelimitedTable:
        """Wrap cells that are already split."""
        return DelimitedTable(source, [Row(line, cells) for line, cells in enumerate(rows, 1)], unit=unit)

    @staticmethod
    def parse(source: str, text: str) -> DelimitedTable:
        """Split text at tabs, semicolons, bars, commas or spaces, whichever separates its cells."""
        lines = ["" if _MARKDOWN_SYNTAX.match(line) else line for line in text.split("\n")]
        comments = []
        for index, line in enumerate(lines):
            if comment := _COMMENT.match(line):
                comments.append(Row(index + 1, [comment[1].strip()]))
                lines[index] = ""
        declared = re.fullmatch(r'"?sep=(.)"?\W*', lines[0], re.IGNORECASE)
        if declared and declared[1] not in '"\r':
            separator = declared[1]
            lines[0] = ""
        else:
            separator = _detect_separator(lines)
        if separator == " ":
            lines = [line.replace("\t", " ") for line in lines]
        try:
            reader = csv.reader(io.StringIO("\n".join(lines)), delimiter=separator, skipinitialspace=True)
            rows = [
                Row(reader.line_num, cells, lines[reader.line_num - 1].startswith('"'))
                for raw_cells in reader
                if (cells := _clean_cells(raw_cells, separator))
            ]
        except csv.Error as error:
            raise InputError(f"{source} cannot be split into cells: {error}. Check for an unclosed quote.") from None
        return DelimitedTable(source, _remove_margin(rows), separator, comments=comments)

    def build_error(self, row: Row, message: str, column: int | None = None) -> InputError:
        """Return an InputError prefixed with the source, the line of `row` and `column`."""
        column_suffix = "" if column is None else f", column {column + 1}"
        return InputError(f"{self.source}, {self.unit} {row.line}{column_suffix}: {message}")

    def parse_cell(self, row: Row, column: int) -> Radical:
        """Return the exact number in a cell."""
        try:
            return self._parse_value(row.get_cell(column))
        except InputError as error:
            raise self.build_error(row, str(error), column) from None
        except LimitError as error:
            raise LimitError(str(self.build_error(row, str(error), column))) from None

    def parse_cells(self, row: Row, columns: range) -> list[Radical]:
        """Return the numbers in `columns`. Image data repeats few values, so most rows are read from the cache."""
        try:
            return list(
                map(self._value_cache.__getitem__, (row.cells + [""] * columns.stop)[columns.start : columns.stop])
            )
        except KeyError:
            return [self.parse_cell(row, column) for column in columns]

    def define_cell(self, cell: str, value: Any) -> None:
        """Make the text `cell` count as a number with `value`, such as an expression that the caller has parsed."""
        self._value_cache[cell] = value

    def is_number(self, cell: str) -> bool:
        """Whether `cell` has the syntax of a number, even if it exceeds a size limit."""
        if cell in self._non_number_cache:
            return False
        try:
            self._parse_value(cell)
        except InputError:
            self._non_number_cache.add(cell)
            return False
        except LimitError:
            pass
        return True

    def is_numeric(self, cell: str) -> bool:
        """Whether `cell` is a valid or a malformed number, as opposed to text. A time of day is text."""
        if _CLOCK_TIME.fullmatch(cell):
            return False
        return bool(_MALFORMED_NUMBER.fullmatch(cell) or _DATE.fullmatch(cell)) or self.is_number(cell)

    def has_number(self, row: Row) -> bool:
        return any(map(self.is_numeric, row.cells))

    def drop_remark_column(self) -> DelimitedTable:
        """Drop the last column if it has a remark heading."""
        width = max((len(row.cells) for row in self.rows), default=0)
        if not any(
            len(row.cells) == width > 1 and _REMARKS.fullmatch(row.cells[-1]) for row in self.rows[:_SAMPLE_LINES]
        ):
            return self
        rows = [Row(row.line, cells) for row in self.rows if (cells := _trim_empty_cells(row.cells[: width - 1]))]
        return replace(self, rows=rows)

    @staticmethod
    def drop_total_row(rows: list[Row]) -> list[Row]:
        """Drop a last row of sums, which a spreadsheet user adds as a check."""
        is_total = rows and re.fullmatch(r"(grand )?(totals?|sums?)( of squares)?:?", rows[-1].cells[0], re.IGNORECASE)
        return rows[:-1] if is_total else rows

    def _parse_value(self, cell: str) -> Radical:
        if cell not in self._value_cache:
            self._value_cache[cell] = parse_number(
                cell if _UNSTYLED.fullmatch(cell) else self._normalize_number_style(cell)
            )
        return self._value_cache[cell]

    def _normalize_number_style(self, cell: str) -> str:
        """Remove a spreadsheet's number format. Reject the formats that the expression parser would misinterpret."""
        text = normalize_text(cell).removeprefix("'").removeprefix("=")
        if not text:
            raise InputError("The cell is empty. Write 0 for zero.")
        if _DATE.fullmatch(text) and not _THOUSANDS["."].fullmatch(text):
            raise InputError(
                f"{quote_text(cell)} is a date; spreadsheets convert fractions to dates. Format the cell as text."
            )
        if re.fullmatch(r"\([\d.,\s]+\)", text):
            raise InputError(
                f"{quote_text(cell)} may be an accountant's negative number. Use a minus sign, or no brackets."
            )
        if re.fullmatch(r"[\[{][\d\s]+,[\d\s]+[\]}]", text):
            raise InputError(f"{quote_text(cell)} is a pair, not a number.")
        if text.endswith("%"):
            return f"({self._normalize_number_style(text.rstrip('% '))})/100"
        if _SPACED_THOUSANDS.fullmatch(text):
            return re.sub("[ ']", "", text).replace(",", ".")
        for mark, decimal in (",.", ".,"):
            if _THOUSANDS[mark].fullmatch(text):
                is_unambiguous = decimal in text or text.count(mark) > 1
                if is_unambiguous or self._is_thousands_separator(cell, mark):
                    return text.replace(mark, "").replace(",", ".")
        return re.sub(r"(?<=\d),(?=\d)", ".", text)

    def _is_thousands_separator(self, cell: str, mark: str) -> bool:
        """Whether `mark` in a `cell` such as 1,200 separates thousands, inferred from the other cells."""
        decimal_marks = self._decimal_marks
        thousands_marks = self._thousands_marks
        if mark in thousands_marks:
            if mark not in decimal_marks:
                return True
        elif decimal_marks == {mark} or (
            not decimal_marks and (mark == "." or self.separator == ";" or thousands_marks)
        ):
            return False
        elif decimal_marks == {"."}:
            return True
        raise InputError(
            f"In {quote_text(cell)} the {mark!r} may mark decimals or thousands. "
            "Use one decimal mark throughout, and no thousands separator."
        )

    @cached_property
    def _marked_cells(self) -> set[str]:
        cells = {cell for row in self.rows for cell in row.cells if "," in cell or "." in cell}
        return {normalize_text(cell).lstrip("'=").rstrip("% ") for cell in cells}

    @cached_property
    def _thousands_marks(self) -> set[str]:
        """The marks that are unambiguously thousands separators in some cell."""
        return {
            mark
            for cell in self._marked_cells
            for mark, decimal in (",.", ".,")
            if (decimal in cell or cell.count(mark) > 1) and _THOUSANDS[mark].fullmatch(cell)
        }

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """The marks that are unambiguously decimal separators in some cell."""
        return {
            mark
            for cell in self._marked_cells
            if (match := re.fullmatch(r"[+-]?[\d., ]*([.,])\d+(?:[eE][+-]?\d+)?", cell))
            and not _THOUSANDS[mark := match[1]].fullmatch(cell)
            and not _DATE.fullmatch(cell)
        }


def is_timestamp(cell: str) -> bool:
    """Whether `cell` is a date, with or without a time of day."""
    return bool(_TIMESTAMP.fullmatch(cell)) and not _THOUSANDS["."].fullmatch(cell)


def is_remark_heading(heading: str) -> bool:
    return bool(_REMARKS.fullmatch(heading))


def read_table_text(path: PathLike) -> str | None:
    """Return the text of a file of cells, or None if it is an .xlsx workbook."""
    if str(path).lower().endswith((".xls", ".ods", ".numbers")):
        raise InputError(f"{path} has an unsupported workbook format. Save it as .xlsx or as 'CSV UTF-8'.")
    return None if str(path).lower().endswith(".xlsx") else read_text(path)


def read_delimited_table(path: PathLike) -> DelimitedTable:
    """Read delimited text or an .xlsx workbook. Raise InputError if it is empty."""
    return build_delimited_table(path, read_table_text(path))


def build_delimited_table(path: PathLike, text: str | None) -> DelimitedTable:
    """Return `read_delimited_table(path)`, given the `text` that `read_table_text` returned."""
    if text is None:
        delimited_table = _build_workbook_table(str(path), read_workbook(path))
    else:
        delimited_table = DelimitedTable.parse(str(path), text)
    if not delimited_table.rows:
        raise InputError(f"{path} is empty.")
    return delimited_table


def _build_workbook_table(source: str, cells: list[list[str]]) -> DelimitedTable:
    rows = []
    comments = []
    for line, raw_cells in enumerate(cells, 1):
        if raw_cells and (comment := _COMMENT.match("\t".join(raw_cells))) and raw_cells[0] != "#":
            comments.append(Row(line, [comment[1].strip()]))
        elif stripped := _strip_cells(raw_cells):
            rows.append(Row(line, stripped))
    return DelimitedTable(source, _remove_margin(rows), "\t", "row", comments)


def _remove_margin(rows: list[Row]) -> list[Row]:
    margin = min((next(index for index, cell in enumerate(row.cells) if cell) for row in rows), default=0)
    return [Row(row.line, row.cells[margin:]) for row in rows] if margin else rows


def _detect_separator(lines: list[str]) -> str:
    """Return the first separator that most lines contain. The comma is tried last, since it also marks decimals."""
    sample = [_ENCLOSED.sub("x", line).strip(" ") for line in islice(filter(str.strip, lines), _SAMPLE_LINES)]
    counts = Counter(separator for line in sample for separator in "\t;|," if separator in line)
    # A title may stand above a single row of data, so the last line alone is sufficient.
    for separator in "\t;|,":
        if 2 * counts[separator] > len(sample) or (
            sample and separator in sample[-1] and sample[-1].count(separator) > 1
        ):
            spaced_decimals = separator == "," and re.fullmatch(r"-?\d+(,\d+)?( +-?\d+(,\d+)?)+", sample[-1])
            return " " if spaced_decimals else separator
    if counts:
        return max("\t;|,", key=counts.__getitem__)
    # Spaces separate cells only between complete values: `1 + 2i` and `1 234,5` are one number each.
    spaced = [line for line in sample if re.search(r"\S +\S", line) and not re.search(r"[-+*/^] | [*/^]", line)]
    return " " if sample and sample[-1] in spaced and (2 * len(spaced) >= len(sample)) else ","


def _clean_cells(raw_cells: list[str], separator: str) -> list[str]:
    """Strip the cells, and rejoin those that were split inside brackets, as in an unquoted (1,2)."""
    cells: list[str] = []
    if re.search(r"[(\[{]", "".join(raw_cells)):
        start = depth = 0
        for index, cell in enumerate(raw_cells):
            depth += sum(map(cell.count, "([{")) - sum(map(cell.count, ")]}"))
            if depth <= 0:
                cells.append(separator.join(raw_cells[start : index + 1]))
                start = index + 1
                depth = 0
        raw_cells = cells + raw_cells[start:]
    return _strip_cells(raw_cells)


def _strip_cells(raw_cells: list[str]) -> list[str]:
    """Remove padding, and the apostrophe that keeps a spreadsheet from running a cell as a formula."""
    cells = _trim_empty_cells(list(map(str.strip, raw_cells)))
    return [_FORMULA_ESCAPE.sub("", cell) for cell in cells] if "'" in "".join(cells) else cells


def _trim_empty_cells(cells: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells.pop()
    return cells
