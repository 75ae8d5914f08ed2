"""Tables in aligned columns of text, as GAP, Magma, OSCAR and this package display them."""

import re
from math import prod

from exactscat.errors import InputError
from exactscat.parsing.delimited_tables import Row
from exactscat.parsing.normalization import quote_text
from exactscat.parsing.printed_tables.blocks import PrintedTable, label_indicator_column, split_cells
from exactscat.parsing.printed_tables.point_groups import FUNCTION_SEPARATOR

_SYSTEM_CHARACTER = re.compile(r"\s*([A-Za-z]{1,9}\.\d+|X_\d+|χ_?[\d₀-₉]+)\s+(?:([-+o])\s+)?([^,;|\t]+)")
_SYSTEM_HEADER = re.compile(r"\s*(?:Class\s*\||\d+[a-z]+|\d+[A-OQ-Z])(?:\s+[^\s,;|]+)*")
_SYSTEM_HEADING = re.compile(
    r"\s*(?:(?P<title>Size|Order)\s*\||(?P<power>\d+)P\s|p\s*=\s*(?P<prime>\d+)\s)(?P<cells>.*)"
)
_OWN_HEADER = re.compile(r"class {2,}\S.*")
_EQUATION = re.compile(r"\s*[/*]?\w[\w\u0304\u0305]*\*?\s*=.*")
_REMARK = re.compile(r"\s*(-*|(gap>|sage:|julia>|>) .*|CT\d+|Explanation of .*|#.*|(Real c|C)haracter [Tt]able.*)")
_MAX_EXPONENT_DIGITS = 3


def is_display(lines: list[str]) -> bool:
    """Whether `lines` have the row of class names and the rows of characters of one of the displays."""
    return _is_own_display(lines) or (
        any(map(_SYSTEM_HEADER.fullmatch, lines)) and any(map(_SYSTEM_CHARACTER.fullmatch, lines))
    )


def read_display(source: str, lines: list[str], printed: PrintedTable) -> None:
    """Add the blocks and the legend in `lines` to `printed`."""
    read_block = _read_own_block if _is_own_display(lines) else _read_system_block
    header_pattern = _OWN_HEADER if read_block is _read_own_block else _SYSTEM_HEADER
    unused = dict(enumerate(lines, 1))
    for line, text in enumerate(lines, 1):
        if line in unused and header_pattern.fullmatch(text):
            printed.blocks.append(label_indicator_column(read_block(source, line, unused, printed)))
    equations: list[tuple[int, str]] = []
    previous_line = -1
    for line, text in unused.items():
        if _SYSTEM_CHARACTER.fullmatch(text) or re.match(r"chi\d+ ", text):
            raise InputError(f"{source}, line {line}: this character has no row of class names above it.")
        last_text = equations[-1][1] if previous_line == line - 1 and text else ""
        # A long equation continues after an indent, inside brackets, or after GAP's backslash.
        if last_text and (text[0] == " " or last_text[-1] == "\\" or last_text.count("[") > last_text.count("]")):
            equations[-1] = (equations[-1][0], last_text.removesuffix("\\") + text.strip())
        elif _EQUATION.fullmatch(text):
            equations.append((line, text))
        else:
            printed.unread_lines += [] if _REMARK.fullmatch(text) else [line]
            continue
        previous_line = line
    for line, text in equations:
        printed.read_equation(line, text)


def _is_own_display(lines: list[str]) -> bool:
    return any(map(_OWN_HEADER.fullmatch, lines)) and any(re.fullmatch("-{8,}", text) for text in lines)


def _read_own_block(source: str, header_line: int, unused: dict[int, str], printed: PrintedTable) -> list[Row]:
    """Cells are at least two spaces apart. The rows below the rule have an indicator after their name."""
    rows: list[Row] = []
    is_character = False
    line = header_line
    has_functions = f"{FUNCTION_SEPARATOR}linear" in unused[line]
    printed.has_functions |= has_functions
    while text := unused.pop(line, ""):
        text = text.partition(FUNCTION_SEPARATOR.rstrip())[0] if has_functions else text
        cells = re.split(" {2,}", text)
        if not text.strip("-"):
            is_character = True
        else:
            class_count = len(rows[0].cells) - 2 if rows else len(cells) - 1
            title = re.fullmatch(r"(.+?) +([-+o])" if is_character else "(.+)()", "  ".join(cells[:-class_count]))
            if title is None:
                raise InputError(
                    f"{source}, line {line}: expected a name and {class_count} cells; got {quote_text(text)}."
                )
            rows.append(Row(line, [*title.groups(), *cells[-class_count:]]))
        line += 1
    return _drop_empty_indicators(rows)


def _read_system_block(source: str, header_line: int, unused: dict[int, str], printed: PrintedTable) -> list[Row]:
    names = unused.pop(header_line).rpartition("|")[2].split()
    if not names:
        raise InputError(f"{source}, line {header_line}: expected the names of the classes.")
    is_magma = names[0].isdecimal()
    rows = [Row(header_line, ["class", "", *names]), *_read_centralizers(header_line, len(names), unused)]
    has_characters = False
    # GAP may print columns before the values: indicators, headed by their exponents, and the field degree d.
    extra_headings: list[str] = []
    for line in range(header_line + 1, max(unused, default=0) + 1):
        text = unused.get(line, "")
        if character := _SYSTEM_CHARACTER.fullmatch(text):
            cells = split_cells(character[3])
            indicator = character[2] or ""
            if extra_headings not in ([], ["2"]):
                *extra_cells, values = text.split(maxsplit=len(extra_headings) + 1)[1:]
                indicator = dict(zip(extra_headings, extra_cells, strict=False)).get("2", "")
                cells = split_cells(values)
            # Magma writes the indicator of a non-real character as 0.
            is_complex = is_magma and not character[2] and len(cells) == len(names) + 1 and cells[0] == "0"
            row = [character[1], "o", *cells[1:]] if is_complex else [character[1], indicator, *cells]
            has_characters = True
        elif has_characters:
            break
        elif heading := _SYSTEM_HEADING.fullmatch(text):
            row = [heading["title"] or f"power {heading['power'] or heading['prime']}", "", *heading["cells"].split()]
        else:
            if re.fullmatch(r"(\s+(d|OD|\d+))+", text) and len(text.split()) < len(names):
                extra_headings = text.split()
            printed.unread_lines += [] if text.strip(" -") in ("", "2") else [line]
            unused.pop(line, None)
            continue
        if len(row) != len(names) + 2:
            raise InputError(
                f"{source}, line {line}: expected {len(names)} cells, one for each class; got {len(row) - 2}."
            )
        rows.append(Row(line, row))
        del unused[line]
    return _drop_empty_indicators(rows)


def _read_centralizers(header_line: int, class_count: int, unused: dict[int, str]) -> list[Row]:
    """GAP gives the centraliser orders above the names, as a row of exponents for each prime."""
    line = header_line - 1
    while unused.get(line) == "":
        line -= 1
    factors = []
    exponent_row = re.compile(rf"\s*\d{{1,9}}(\s+(\.|\d{{1,{_MAX_EXPONENT_DIGITS}}})){{{class_count}}}")
    while exponent_row.fullmatch(unused.get(line, "")):
        prime, *exponents = map(int, unused.pop(line).replace(".", "0").split())
        factors.append([prime**exponent for exponent in exponents])
        line -= 1
    orders = [prod(column) for column in zip(*factors, strict=True)]
    if any(order.bit_length() > 10_000 for order in orders):
        raise InputError(f"A centraliser order above line {header_line} has more than 10,000 bits.")
    return [Row(line + 1, ["centraliser", "", *map(str, orders)])] if factors else []


def _drop_empty_indicators(rows: list[Row]) -> list[Row]:
    return (
        rows if any(row.cells[1] for row in rows) else [Row(row.line, [row.cells[0], *row.cells[2:]]) for row in rows]
    )
