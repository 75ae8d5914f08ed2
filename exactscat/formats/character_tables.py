"""Character table files: loading of stored tables, and comparison of external tables with the proved one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import factorial
from typing import Any

import numpy as np

from exactscat.arithmetic.radical import Radical
from exactscat.characters.compare import COLUMN_AXIS, ClaimedTable, TableMatch, match_table
from exactscat.characters.real_table import compute_real_class_sizes, count_real_characters
from exactscat.characters.table import CharacterTable
from exactscat.errors import InputError, ProofError
from exactscat.formats.table_labels import LabelClaims, parse_partition
from exactscat.parsing.delimited_tables import DelimitedTable, Row, build_delimited_table, read_table_text
from exactscat.parsing.documents import get_member, get_suffix, read_document
from exactscat.parsing.elements import ElementReader
from exactscat.parsing.groups.cayley_tables import split_comment
from exactscat.parsing.groups.reader import parse_stored_group
from exactscat.parsing.labels import normalize_name
from exactscat.parsing.normalization import quote_text
from exactscat.parsing.printed_tables.point_groups import name_conjugate_rows, split_function_columns
from exactscat.parsing.printed_tables.reader import ParsedTable, parse_printed_table
from exactscat.support.file_io import PathLike

_HEADINGS = {
    "names": r"(conjugacy)?class(es|names?)?|names?",
    "sizes": r"(class)?(sizes?|lengths?)|\|c(lass)?\||#",
    "element orders": r"(element)?orders?",
    "centraliser orders": r"centrali[sz]ers?(orders?|sizes?)?|\|c\(g\)\|",
    "representatives": r"(class)?(representatives?|reps?)|elements?",
    "labels": r"labels?|(cycle)?types?|partitions?",
}
_POWER = re.compile(r"(?:power(?:map)?|p=?|g\^)(-?\d{1,9})|(\d{1,9})(?:p|(?:nd|rd|th)power)")
_ROW_HEADINGS = {"indicators": ("indicator", "indicators", "ind", "fs"), "degrees": ("degree", "degrees", "dim")}
_VALUE_KEYS = ("characters", "irr", "values", "table")
_CHARACTER_KEYS = {"name", "type", "label", "degree", "indicator", "values"}
_IDENTITY = ("1", "e", "id")
_SIGNS = {"+": "1", "-": "-1", "o": "0"}


@dataclass(frozen=True)
class Comparison:
    """A file's table is the proved one under `match`, and so are the facts in `checked`; `ignored` was not compared.

    Attributes
    ----------
    match : TableMatch
        The permutations of the rows and of the columns.
    checked, ignored : tuple of str
        Descriptions of the file's headings that were and were not compared.
    """

    match: TableMatch
    checked: tuple[str, ...]
    ignored: tuple[str, ...]


def compare_table(table: CharacterTable, path: PathLike) -> Comparison:
    """Prove that a file holds this table or the real table, in any order of rows and columns, or raise a ProofError.

    Sizes, orders, representatives, power maps, degrees and indicators must match too, where the file gives them. So
    must each name with a fixed meaning, such as `trivial`, `sign`, a partition or `3C3`.

    Parameters
    ----------
    table : CharacterTable
        The proved table to compare with.
    path : str or os.PathLike
        A `.json` or `.xlsx` file, or UTF-8 text: delimited cells, Markdown, LaTeX, or a table as GAP, Magma, Sage,
        OSCAR or `render_table` prints it.

    Returns
    -------
    Comparison
        The row and column permutations, the facts that were checked, and the parts of the file that were not compared.

    Raises
    ------
    ProofError
        If the file's table differs from `table`.
    InputError
        If the file cannot be parsed.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from exactscat.support.file_io import write_text
    >>> with TemporaryDirectory() as directory:
    ...     write_text(f"{directory}/t.json", "[[-1, 1], [1, 1]]")
    ...     compare_table(xs.character_table(xs.group("C2")), f"{directory}/t.json").match
    TableMatch(rows=(1, 0), columns=(1, 0))
    """
    if get_suffix(path) == ".json":
        return _read_json_table(table, path).compare()
    # ω needs no definition only where a primitive cube root is the one meaning that it can have.
    default_symbols = {"omega": "E(3)"} if max(value.conductor for value in table.pool) == 3 else {}
    text = read_table_text(path)
    parsed = None if text is None else parse_printed_table(str(path), text, default_symbols)
    if parsed is None:
        cells = build_delimited_table(path, text).drop_remark_column()
        rows, function_rows = split_function_columns(cells.rows)
        parsed = ParsedTable(replace(cells, rows=name_conjugate_rows(rows)), [], [], bool(function_rows))
    raw_table = _read_delimited_table(table, parsed.cells.drop_remark_column())
    raw_table.ignored += ["the basis functions"] if parsed.has_functions else []
    if parsed.unread_lines:
        raw_table.ignored.append(f"the text on lines {quote_text(', '.join(map(str, parsed.unread_lines)), 80)[1:-1]}")
    raw_table.ignored += [f"an undefined symbol, read as {equation}" for equation in parsed.assumed_equations]
    try:
        return raw_table.compare()
    except ProofError as error:
        if not parsed.assumed_equations:
            raise
        raise InputError(
            f"{path} uses a symbol without defining it, and does not match with {parsed.assumed_equations[0]}: "
            f"{error} Add the definition to the file."
        ) from None


def read_table(path: PathLike) -> CharacterTable:
    """Load a table that was stored as JSON. The group is rebuilt and its table is proved again.

    Parameters
    ----------
    path : str or os.PathLike
        A file in the format `exactscat-table`, as `render_table(table, "json")` writes it.

    Returns
    -------
    CharacterTable
        The recomputed table, which matches the file.

    Raises
    ------
    ProofError
        If the file differs from the recomputed table.
    InputError
        If the file cannot be parsed or does not define its group.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from exactscat.support.file_io import write_text
    >>> with TemporaryDirectory() as directory:
    ...     write_text(f"{directory}/t.json", xs.render_table(xs.character_table(xs.group("S3")), "json"))
    ...     read_table(f"{directory}/t.json").degrees
    (1, 1, 2)
    """
    from exactscat.characters.compute import character_table

    document = read_document(path, "table")
    definition = get_member(document, "definition", "group")
    if not isinstance(definition, str):
        raise InputError(f"{path} does not define its group. Use compare_table, with the table of the group meant.")
    table = character_table(parse_stored_group(definition, document))
    # A user's own labels are display text, and must not keep a stored table from opening.
    replace(_read_json_table(table, path), class_labels=[], character_labels=[]).compare()
    return table


@dataclass
class _RawTable:
    """The cells of a table file as strings, before they are interpreted."""

    table: CharacterTable
    delimited_table: DelimitedTable
    body: list[Row]
    columns: list[int]
    headings: dict[str, list[str]] = field(default_factory=dict)
    powers: dict[int, list[str]] = field(default_factory=dict)
    row_facts: dict[str, list[str]] = field(default_factory=dict)
    ignored: list[str] = field(default_factory=list)

    row_names: list[list[str]] = field(default_factory=list)
    class_symbols: list[str] = field(default_factory=list)
    class_labels: list[str] = field(default_factory=list)
    character_labels: list[str] = field(default_factory=list)

    def compare(self) -> Comparison:
        joins_inverse_classes = len(self.columns) < len(self.table)
        labels = LabelClaims(self.table, compute_real_class_sizes(self.table) if joins_inverse_classes else None)
        claimed = self._build_claimed_table(labels)
        match = match_table(self.table, claimed)
        has_row_names = any(each.axis != COLUMN_AXIS and not each.names_sums for each in claimed.constraints)
        unread_sums = ["the names of the rows that are sums"] if match.is_real and has_row_names else []
        return Comparison(match, tuple(claimed.facts), (*labels.describe_unread(match), *unread_sums, *self.ignored))

    def _build_claimed_table(self, labels: LabelClaims) -> ClaimedTable:
        pool_indices: dict[str, int] = {}
        pool: list[Radical] = []
        for row in self.body:
            for column in self.columns:
                if (cell := row.get_cell(column)) not in pool_indices:
                    pool_indices[cell] = len(pool)
                    pool.append(Radical(0) if cell in (".", "·") else self.delimited_table.parse_cell(row, column))
        index = np.array([[pool_indices[row.get_cell(column)] for column in self.columns] for row in self.body])
        if not set(index.shape) <= {len(self.table), count_real_characters(self.table)}:
            return ClaimedTable(pool, index)
        facts = {
            name: self._parse_integers(name, cells)
            for name, cells in self.headings.items()
            if name in ("sizes", "element orders", "centraliser orders")
        }
        names = self.headings.get("names", [])
        if names and all(re.fullmatch(r"(?!1[eE]$)\d{1,9}[A-Za-z]{1,3}", name) for name in names):
            facts["orders in the class names"] = [int(re.sub(r"\D", "", name)) for name in names]
            labels.add_unread("the letters in the class names", COLUMN_AXIS, enumerate(names))
        elif labels.are_operations(names):
            labels.read_column_labels(names)
        elif classes := self._match_cycle_type_headings(names) or self._match_element_headings(names):
            facts["column headings"] = classes
        else:
            labels.read_column_labels(names)
        if types := self._match_cycle_type_headings(self.headings.get("labels", [])):
            facts["cycle types"] = types
        else:
            labels.read_column_labels(self.headings.get("labels", []))
        labels.read_column_labels(self.class_labels)
        labels.read_column_labels(self.class_symbols)
        for row_names in (*self.row_names, self.character_labels):
            labels.read_row_labels(row_names)
        if "representatives" in self.headings:
            facts["representatives"] = self._parse_representatives(self.headings["representatives"])
        rows = {
            name: self._parse_integers(name, [_SIGNS.get(c, c) for c in cells])
            for name, cells in self.row_facts.items()
        }
        maps = {exponent: self._compute_power_map(exponent, cells, names) for exponent, cells in self.powers.items()}
        return ClaimedTable(
            pool, index, facts, rows, maps, labels.constraints, labels.power_relations, labels.sign_claims
        )

    def _parse_integers(self, name: str, cells: Sequence[str]) -> list[int]:
        for cell in cells:
            if not re.fullmatch(r"[+-]?\d{1,4000}(\.0*)?", cell):
                raise InputError(f"{self.delimited_table.source}: the {name} must be integers; got {quote_text(cell)}.")
        return [int(cell.partition(".")[0]) for cell in cells]

    def _parse_representatives(self, cells: Sequence[str]) -> list[int]:
        group = self.table.group
        index_by_name = {name: class_index for class_index, name in enumerate(group.representative_names)}
        reader = ElementReader(group)
        try:
            cells = [cell if cell in index_by_name else cell.removeprefix("'") for cell in cells]
            return [
                index_by_name[cell] if cell in index_by_name else int(group.class_of[reader.parse_element(cell)])
                for cell in cells
            ]
        except InputError as error:
            raise ProofError(
                f"A representative is wrong: {error} If the table is for another copy of the group, give that copy's "
                "generators as GROUP, or remove the representatives."
            ) from None

    def _match_element_headings(self, names: Sequence[str]) -> list[int] | None:
        """Headings such as e, g, g^2 are representatives. Plain integers qualify only if they name elements."""
        representative_names = self.table.group.representative_names
        if not names or (all(map(str.isdecimal, names)) and set(names) != set(representative_names)):
            return None
        try:
            return self._parse_representatives(
                [
                    "e" if name == "1" and name not in representative_names and "0" not in names else name
                    for name in names
                ]
            )
        except ProofError:
            return self._match_power_headings(names)

    def _match_power_headings(self, names: Sequence[str]) -> list[int] | None:
        """On a cyclic group, 1, x, x^2, ... are powers of a generator; an automorphism takes it to any other."""
        classes = self.table.classes
        keys = [key for name in names if (key := normalize_name(name)) not in _IDENTITY]
        powers = [re.fullmatch(r"(\w)(?:\^?(-?\d{1,9}))?", key) for key in keys]
        if self.table.group.order not in classes.orders or len({power and power[1] for power in powers}) != 1:
            return None
        generator = classes.orders.index(self.table.group.order)
        exponents = {key: int(power[2] or 1) for key, power in zip(keys, powers, strict=True) if power}
        column_exponents = [exponents.get(normalize_name(name), 0) for name in names]
        # K1, K2, K3 number the classes: without an identity or a caret, they are not powers.
        if 1 not in column_exponents or not (0 in column_exponents or any("^" in key for key in keys)):
            return None
        return [int(classes.power_map(t)[generator]) for t in column_exponents]

    def _match_cycle_type_headings(self, names: Sequence[str]) -> list[int] | None:
        """On Sn, headings such as [3,1^2], (3,1,1) or 311 are partitions of n."""
        group = self.table.group
        if not group.has_partition_labels or group.order != factorial(group.natural_degree):
            return None
        index_by_partition = {
            parse_partition(label): class_index for class_index, label in enumerate(self.table.classes.labels or ())
        }
        for partitions in ([parse_partition(name) for name in names], [parse_partition(name, r"\d") for name in names]):
            if names and all(partition in index_by_partition for partition in partitions):
                return [index_by_partition[partition] for partition in partitions]
        return None

    def _compute_power_map(self, exponent: int, cells: Sequence[str], names: Sequence[str]) -> list[int]:
        """Images are names of columns, or zero-based or one-based column indices."""
        column_by_name = {normalize_name(name): column for column, name in enumerate(names)}
        if len(column_by_name) == len(cells) and all(normalize_name(cell) in column_by_name for cell in cells):
            return [column_by_name[normalize_name(cell)] for cell in cells]
        images = self._parse_integers(f"images of power map {exponent} that are not column names", cells)
        images = images if 0 in images else [image - 1 for image in images]
        if len(images) != len(self.columns) or not 0 <= min(images) <= max(images) < len(images):
            raise ProofError(f"Its power map {exponent} does not send each column to a column.")
        return images


def _read_json_table(table: CharacterTable, path: PathLike) -> _RawTable:
    document = read_document(path, "table", "real-table")
    characters = document if isinstance(document, list) else get_member(document, *_VALUE_KEYS)
    entries = characters if isinstance(characters, list) else []
    rows = [get_member(entry, "values") if isinstance(entry, dict) else entry for entry in entries]
    if not rows or not all(isinstance(row, list) and row and len(row) == len(rows[0]) for row in rows):
        raise InputError(f'{path} must hold rows of one length, or "characters" that each have "values".')
    delimited_table = DelimitedTable.from_rows(str(path), [list(map(str, row)) for row in rows], unit="character")
    raw_table = _RawTable(table, delimited_table, delimited_table.rows, list(range(len(rows[0]))))
    if (order := get_member(document, "order")) not in (None, str(table.group.order)):
        raise ProofError(
            f"It is for a group of order {quote_text(str(order))}, but {table.group.name} has {table.group.order}."
        )

    def collect_field(items: Any, count: int, *keys: str) -> list[str] | None:
        values = [get_member(item, *keys) for item in items] if isinstance(items, list) else []
        if all(value is None for value in values):
            return None
        if len(values) != count or None in values:
            raise InputError(f"In {path}, {keys[-1]!r} is not given for exactly the {count} rows or columns of values.")
        return list(map(str, values))

    classes = get_member(document, "classes")
    width = len(rows[0])
    if isinstance(classes, list) and all(isinstance(item, str) for item in classes):
        classes = [{"name": item} for item in classes]
    # Words and matrices mean nothing in the permutation group that the file's definition builds.
    has_reference_names = table.group.representative_names[0] in (collect_field(classes, width, "representative") or ())
    has_permutations = not has_reference_names and collect_field(classes, width, "permutation") is not None
    fields = {
        "names": ("name",),
        "labels": ("type",),
        "sizes": ("size",),
        "element orders": ("order",),
        "centraliser orders": ("centraliser", "centralizer"),
        "representatives": ("permutation" if has_permutations else "representative",),
    }
    raw_table.headings = {
        name: cells for name, keys in fields.items() if (cells := collect_field(classes, width, *keys))
    }
    raw_table.row_facts = {
        name: cells for name in _ROW_HEADINGS if (cells := collect_field(entries, len(rows), name[:-1]))
    }
    raw_table.row_names = [_collect_labels(entries, key) for key in ("name", "type")]
    raw_table.class_labels = _collect_labels(classes, "label")
    raw_table.character_labels = _collect_labels(entries, "label")
    if raw_table.class_labels and len(raw_table.class_labels) != width:
        raise InputError(
            f"In {path}, 'classes' has {len(raw_table.class_labels)} entries for {width} columns of values."
        )
    point_group = get_member(document, "point_group")
    raw_table.class_symbols = collect_field(get_member(point_group, "classes"), width, "symbol") or []
    raw_table.row_names.append(collect_field(get_member(point_group, "characters"), len(rows), "label") or [])
    maps = get_member(document, "power_maps") or {}
    if not isinstance(maps, dict) or not all(
        re.fullmatch(r"-?\d{1,9}", key) and isinstance(maps[key], list) for key in maps
    ):
        raise InputError(f'In {path}, "power_maps" must map each prime to a list of class numbers.')
    raw_table.powers = {int(key): list(map(str, images)) for key, images in maps.items()}
    read_keys = {*_VALUE_KEYS, "order", "classes", "power_maps", *(["point_group"] if raw_table.class_symbols else [])}
    read_keys -= set([key for key in _VALUE_KEYS if get_member(document, key) is not None][1:])
    read_keys |= {
        "notes",
        "proof",
        *(("group", "definition") if get_member(document, "group") == table.group.name else ()),
    }
    class_keys = {"label", *(key for keys in fields.values() for key in keys)}
    raw_table.ignored = [
        *(["the matrices and the basis functions"] if raw_table.class_symbols else []),
        *(f"the field {quote_text(key)}" for key in _find_unread_keys([document], read_keys)),
        *(f"the field {quote_text(key)} of the classes" for key in _find_unread_keys(classes, class_keys)),
        *(f"the field {quote_text(key)} of the characters" for key in _find_unread_keys(entries, _CHARACTER_KEYS)),
    ]
    if classes is not None and not (isinstance(classes, list) and all(isinstance(item, dict) for item in classes)):
        raw_table.ignored.append("the field 'classes'")
    return raw_table


def _collect_labels(items: Any, key: str) -> list[str]:
    """Return the string under `key` in each JSON object, with "" where it is absent, or [] if none has it."""
    labels = [str(get_member(item, key) or "") for item in items] if isinstance(items, list) else []
    return labels if any(labels) else []


def _find_unread_keys(items: Any, read_keys: set[str]) -> list[str]:
    objects = [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []
    return list(dict.fromkeys(key for item in objects for key in item if key.lower() not in read_keys))


def _classify_heading(cell: str) -> str | int | None:
    """Return the role of a row headed `cell`: the name of a class property, or the exponent of a power map."""
    key = normalize_name(cell).removesuffix(":")
    if power := _POWER.fullmatch(key):
        return int(power[1] or power[2])
    return next((role for role, pattern in _HEADINGS.items() if re.fullmatch(pattern, key)), None)


def _read_delimited_table(table: CharacterTable, delimited_table: DelimitedTable) -> _RawTable:
    def is_value(cell: str) -> bool:
        return cell in (".", "·") or delimited_table.is_number(cell)

    width = max(len(row.cells) for row in delimited_table.rows)
    value_width = width - 1 if delimited_table.rows[0].get_cell(1) == "indicator" else width
    unclassified_rows = [row for row in delimited_table.rows if _classify_heading(row.cells[0]) is None]
    body = [row for row in unclassified_rows if row.cells[0] and 2 * sum(map(is_value, row.cells)) >= value_width]
    if not body:
        raise InputError(f"{delimited_table.source} has no row of character values.")
    for row in unclassified_rows:
        if row.line > body[0].line and row not in body:
            raise delimited_table.build_error(
                row, "This is neither a character nor a row such as 'size' or 'order'. Remove it."
            )
    column_by_heading = {
        normalize_name(cell): column_index
        for row in delimited_table.rows
        if row.line < body[0].line
        for column_index, cell in enumerate(row.cells)
    }
    fact_columns = {
        name: column_by_heading[word]
        for name, words in _ROW_HEADINGS.items()
        for word in words
        if column_by_heading.get(word)
    }
    has_name_column = (
        any(not row.cells[0] for row in unclassified_rows)
        or (len(unclassified_rows) < len(delimited_table.rows))
        or not any(is_value(row.cells[0]) for row in body)
        # The names E1 and E2 also read as roots of unity.
        or (not is_value(body[0].cells[0]) and width - len(fact_columns) != len(table))
        # Degrees repeat, so a surplus column of distinct cells holds names such as 3, 21, 111.
        or (width - len(fact_columns) == len(table) + 1 > 2 and len({row.cells[0] for row in body}) == len(body))
    )
    columns = [column for column in range(int(has_name_column), width) if column not in fact_columns.values()]
    if not columns:
        raise InputError(f"{delimited_table.source} has no column of character values.")
    header_rows = [
        row for row in delimited_table.rows if row.line < body[0].line or _classify_heading(row.cells[0]) is not None
    ]
    if len(body) > len(columns) == len(table):
        raise delimited_table.build_error(
            body[0],
            f"{len(body)} rows of numbers follow for {len(columns)} classes. If some give class data, "
            "start them with a cell such as 'size' or 'order'.",
        )
    raw_table = _RawTable(table, delimited_table, body, columns)
    raw_table.row_facts = {name: [row.get_cell(column) for row in body] for name, column in fact_columns.items()}
    raw_table.row_names = [[row.cells[0] for row in body]] if has_name_column else []
    for row in header_rows:
        cells = [row.get_cell(column) for column in columns]
        role = _classify_heading(row.cells[0])
        if role is None and not has_name_column and len(row.cells) == width:
            role = "names"
        elif role is None and len(row.cells) == width - 1 == len(columns) > 1 and row.cells[0]:
            role = "names"
            cells = row.cells
        elif role is None and all(cells):
            role = "names" if "names" not in raw_table.headings else "labels"
        if role is None or not any(cells) or (role == "labels" and role in raw_table.headings):
            raw_table.ignored.append(f"line {row.line}")
            continue
        corner = (
            row.cells[0]
            if has_name_column and cells is not row.cells and _classify_heading(row.cells[0]) is None
            else ""
        )
        group_names = (table.group.name, table.group.point_group_symbol or "")
        if corner and normalize_name(re.sub("[{}]", "", corner)) not in map(normalize_name, group_names):
            raw_table.ignored.append(f"the title {quote_text(corner)}")
        if role in raw_table.headings or role in raw_table.powers:
            raise delimited_table.build_error(row, "An earlier row gives the same kind of class data. Keep one.")
        if isinstance(role, int):
            raw_table.powers[role] = cells
        else:
            raw_table.headings[role] = cells
    for comment in delimited_table.comments:
        _read_comment(raw_table, comment)
    return raw_table


def _read_comment(raw_table: _RawTable, comment: Row) -> None:
    """A `#` line with a cell for each class is a header, as numpy.savetxt writes it. Any other is listed as unread."""
    cells = split_comment(raw_table.delimited_table, comment)
    class_count = len(raw_table.columns)
    leading_role = _classify_heading(cells[0]) if len(cells) == class_count + 1 else None
    role = leading_role or ("labels" if "names" in raw_table.headings else "names")
    if len(cells) - class_count not in (0, 1) or role in raw_table.headings or role in raw_table.powers:
        raw_table.ignored += [f"line {comment.line}"] if cells else []
    elif isinstance(role, int):
        raw_table.powers[role] = cells[-class_count:]
    else:
        raw_table.headings[role] = cells[-class_count:]
