"""A printed table as blocks of rows, and their assembly. A wide or tall table is printed in several blocks."""

import re
from collections import Counter
from dataclasses import dataclass, field

from exactscat.errors import InputError
from exactscat.parsing.delimited_tables import Row
from exactscat.parsing.normalization import normalize_text, quote_text
from exactscat.parsing.printed_tables.legend import Legend

_INDICATORS = {"+": "+", "-": "-", "o": "o", "circ": "o"}


@dataclass
class PrintedTable:
    """`blocks` hold rows that start with a title. `unread_lines` are the lines that nothing accounts for."""

    legend: Legend
    blocks: list[list[Row]] = field(default_factory=list)
    unread_lines: list[int] = field(default_factory=list)
    has_functions: bool = False

    def read_equation(self, line: int, text: str) -> None:
        if not self.legend.read_equation(text):
            self.unread_lines.append(line)


def split_cells(text: str) -> list[str]:
    """Split a row at spaces. A spaced sign is a binary operator inside one cell, as in z_5^3 + 1."""
    return re.findall(r"\S+(?: [-+] \S+)*", text)


def merge_blocks(source: str, blocks: list[list[Row]]) -> list[Row]:
    """Join the blocks into whole rows. Blocks with equal first rows continue downwards, and others to the right."""
    if len(blocks) == 1:
        return blocks[0]
    column_groups: dict[tuple[str, ...], list[Row]] = {}
    for header, *rows in blocks:
        column_groups.setdefault(tuple(header.cells), [header]).extend(rows)
    merged: dict[tuple[str, int], Row] = {}
    for group_index, rows in enumerate(column_groups.values()):
        title_counts = Counter[str]()
        has_indicators = rows[0].get_cell(1) == "indicator"
        for row in rows:
            title_counts[row.cells[0]] += 1
            key = (row.cells[0], title_counts[row.cells[0]])
            if group_index == 0:
                merged[key] = Row(row.line, list(row.cells))
            elif key in merged and (not has_indicators or row.get_cell(1) == merged[key].get_cell(1)):
                merged[key].cells.extend(row.cells[2 if has_indicators else 1 :])
            else:
                raise InputError(
                    f"{source}, line {row.line}: the row {quote_text(key[0])} differs from the first block."
                )
    width = len(next(iter(merged.values())).cells)
    for row in merged.values():
        if len(row.cells) != width:
            raise InputError(f"{source}, line {row.line}: the row {quote_text(row.cells[0])} is incomplete in a block.")
    return list(merged.values())


def label_indicator_column(rows: list[Row]) -> list[Row]:
    """Head the second column `indicator` if it has no heading and holds only the signs +, - and o."""
    signs = [normalize_text(row.get_cell(1)) for row in rows]
    if signs[0] or not any(signs) or not all(sign in _INDICATORS for sign in signs if sign):
        return rows
    cells = ["indicator", *(_INDICATORS.get(sign, "") for sign in signs[1:])]
    return [Row(row.line, [row.cells[0], cell, *row.cells[2:]]) for row, cell in zip(rows, cells, strict=True)]


def substitute_symbols(source: str, rows: list[Row], legend: Legend) -> list[Row]:
    """Replace each cell that uses a symbol of `legend` by its exact value. Titles and the first row are names."""
    texts: dict[str, str] = {}
    substituted = rows[:1]
    for row in rows[1:]:
        # A power map lists classes, and the class i of a point group is no number.
        if row.cells[0].startswith("power "):
            substituted.append(row)
            continue
        for cell in row.cells[1:]:
            if cell not in texts:
                try:
                    is_symbolic = legend.has_symbol(cell) or re.fullmatch(r"\$?(\\cdot|⋅)\$?", cell)
                    texts[cell] = str(legend.evaluate(cell)) if is_symbolic else cell
                except InputError as error:
                    raise InputError(f"{source}, line {row.line}: {error}") from None
        substituted.append(Row(row.line, [row.cells[0], *map(texts.__getitem__, row.cells[1:])]))
    return substituted
