"""Tables as bare matrices: Sage's rows in brackets, nested lists, and GAP's list of characters."""

import re

from exactscat.errors import InputError
from exactscat.parsing.delimited_tables import Row
from exactscat.parsing.elements import split_list
from exactscat.parsing.normalization import quote_text
from exactscat.parsing.printed_tables.blocks import PrintedTable, split_cells

_PROMPT = re.compile(r"\s*(gap>|sage:|julia>|>>>|>) .*")
_SAGE_ROW = re.compile(r"\s*\[([^][,]*)\]")
_NESTED_LIST = re.compile(r"\s*(?:\w*Matrix\(\s*)?\[(\s*(?:\[|\(|Character\().*)\]\s*\)?;*\s*", re.DOTALL)


def is_matrix(lines: list[str]) -> bool:
    output_lines = _list_output_lines(lines).values()
    is_sage = bool(output_lines) and all(map(_SAGE_ROW.fullmatch, output_lines))
    return is_sage or _NESTED_LIST.fullmatch(" ".join(output_lines)) is not None


def read_matrix(source: str, lines: list[str], printed: PrintedTable) -> None:
    """Add the rows to `printed` as one block."""
    output_lines = _list_output_lines(lines)
    sage_rows = {line: _SAGE_ROW.fullmatch(text) for line, text in output_lines.items()}
    if all(sage_rows.values()):
        rows = [Row(line, split_cells(row[1])) for line, row in sage_rows.items() if row]
    else:
        nested_list = _NESTED_LIST.fullmatch(" ".join(output_lines.values()).replace("\\ ", ""))
        items = split_list(nested_list[1]) if nested_list else []
        rows = [Row(index, _split_values(source, item)) for index, item in enumerate(items, 1)]
    for row in rows:
        if not row.cells or len(row.cells) != len(rows[0].cells):
            raise InputError(f"{source}: the rows must have one length; got {len(rows[0].cells)} and {len(row.cells)}.")
    printed.blocks.append(rows)


def _list_output_lines(lines: list[str]) -> dict[int, str]:
    return {line: text for line, text in enumerate(lines, 1) if text and not _PROMPT.fullmatch(text)}


def _split_values(source: str, item: str) -> list[str]:
    """GAP prints Character( table, values )."""
    arguments = split_list(item[len("Character(") : -1]) if item.startswith("Character(") else [item]
    if not arguments or arguments[-1][:1] + arguments[-1][-1:] not in ("[]", "()"):
        raise InputError(f"{source}: expected a list of character values; got {quote_text(item)}.")
    return split_list(arguments[-1][1:-1])
