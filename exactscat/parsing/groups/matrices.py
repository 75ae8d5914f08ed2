"""Matrix groups: `[[1,1],[0,1]], [[0,1],[1,0]] over GF(3)`, `... mod 4`, and the forms of GAP, Magma and Sage."""

import re
from math import lcm

import numpy as np

from exactscat.arithmetic.finite_rings import MAX_FIELD_SIZE, FiniteField, IntegersModulo
from exactscat.arithmetic.units import find_unit_generators
from exactscat.arithmetic.zumbroich import factor_prime_powers
from exactscat.errors import InputError, LimitError
from exactscat.groups.base import Group
from exactscat.groups.constructions.matrix_groups import build_matrix_group
from exactscat.groups.limits import check_order_digit_limit, check_permutation_limits
from exactscat.parsing.grammar import Node, get_node_kind, parse_text
from exactscat.parsing.normalization import format_matrix, quote_text

_GRAMMAR = r"""
start: _items
_items: item ("," item)*
?item: list | entry | _CALL "(" _items ")" -> start
list: "[" _items "]"
entry: SIGN? term (SIGN term)*
term: INTEGER | RESIDUE | (INTEGER "*"?)? (ROOT | LETTER) ("^" EXPONENT)?
_CALL.3: /(Matrix)?Group|[Mm]atrix/
ROOT.2: /Z\(\d+\)/
RESIDUE.2: /Zmod[np]ZObj\(\s*\d+\s*,\s*\d+\s*\)/
LETTER: /[azwtx]/
INTEGER: /\d+/
EXPONENT: /-?\d+/
SIGN: /[+-]/
"""
_REMEDY_MESSAGE = "Write it like '[[1,1],[0,1]], [[0,1],[1,0]] over GF(3)', with z for the generator of GF(p^k)."
_FIELD = r"(?:GF|FiniteField|F)\s*(?:\((?P<field>\d+)\)|(?P<bare_field>\d+))"
_RESIDUES = r"(?:Z\s*/|Z|Integers|Zmod|(?:Integers\s+)?mod(?:ulo)?)\s*(?:\((?P<modulus>\d+)\)|(?P<bare_modulus>\d+))Z?"
_RESIDUE = re.compile(r"Zmod[np]ZObj\(\s*(\d+)\s*,\s*(\d+)\s*\)")
_LINEAR_GROUP = r"GL\((?P<dimension>\d+),\s*(?P<size>\d+)\)"
_RING = re.compile(rf"(?:\b(?:over|in)\s+)?\b(?!Z\()(?:{_FIELD}|{_RESIDUES}|{_LINEAR_GROUP})", re.IGNORECASE)


def read_matrices(text: str) -> Group:
    """Return the group that matrices generate over the ring that the text names.

    >>> read_matrices("[[1,1],[0,1]], [[1,0],[z,1]] over GF(4)").order
    10
    """
    text = re.sub(r"(?<=[FZd])\((\d+)\s*\^\s*(\d+)\)|(?<=F)(\d+)\^(\d+)", _expand_prime_power, text)
    text = re.sub(r"^\w+ ?:?=", "", " ".join(text.split())).strip(";. ")
    ring = _parse_ring(text)
    dimensions = {int(match["dimension"]) for match in _RING.finditer(text) if match["dimension"]}
    for size in set(re.findall(r"Z\((\d+)\)", text)):
        _get_subfield(f"Z({size})", ring)
    if len(letters := set(re.findall(r"(?<![A-Za-z])[azwtx](?![A-Za-z])", text))) > 1:
        raise InputError(f"The entries use the variables {', '.join(sorted(letters))}. Use only the generator z.")
    # The unit matrix factors of GAP only name the field.
    text = re.sub(r"(?<=\])\s*\*\s*(Z\(\d+\)\^0|One\(GF\(\d+\)\))", "", text)
    text = re.sub(r"(?<=\)), ?(\d)(?:, ?\1)?, ?\[([^][]*)\](?=\))", _rewrite_flat_matrix, text)
    if magma := re.fullmatch(r"MatrixGroup\s*<\s*(\d+)\s*,([^|]*)\|(.*)>", text, re.DOTALL):
        if not _RING.fullmatch(magma[2].strip()):
            raise InputError(f"The ring of MatrixGroup must be GF(q) or Integers(n); got {quote_text(magma[2])}.")
        dimensions.add(int(magma[1]))
        text = magma[3]
    if len(dimensions) > 1:
        raise InputError(f"The matrices declare the dimensions {sorted(dimensions)}. Declare one dimension.")
    text = re.sub(r"\(\s*\)|(?<=\()\s*,|,\s*(?=\)|$)", "", _RING.sub("", text)).strip(" ,")
    matrices = _collect_matrices(
        parse_text(_GRAMMAR, text, "list of matrices", _REMEDY_MESSAGE), min(dimensions, default=None)
    )
    if len({len(line) for matrix in matrices for line in (matrix, *matrix)}) != 1:
        raise InputError("The matrices must be square, and all of one size.")
    return build_matrix_group(
        [[[_evaluate_entry(entry, ring) for entry in row] for row in matrix] for matrix in matrices], ring
    )


def build_modular_linear_group(symbol: str, dimension: int, modulus: int) -> Group:
    """Return GL or SL over Z/n. Transvections generate SL, and a unit at index (0, 0) gives each determinant.

    >>> build_modular_linear_group("GL", 2, 4)
    <GL(2,Z/4), of order 96>
    """
    name = f"{symbol}({dimension},Z/{modulus})"
    ring = IntegersModulo(modulus)
    if dimension < 1:
        raise InputError(f"{name} needs a dimension of at least 1; got dimension={dimension}.")
    check_order_digit_limit(name, modulus, dimension**2)
    is_special = symbol == "SL"
    order = modulus ** (dimension**2 - 1 if is_special else dimension**2)
    for prime, _ in factor_prime_powers(modulus):
        for rank in range(2 if is_special else 1, dimension + 1):
            order = order // prime**rank * (prime**rank - 1)
    check_permutation_limits(name, order, modulus**dimension)
    changes = [(row, column, 1) for row in range(dimension) for column in range(dimension) if abs(row - column) == 1]
    changes += [(0, 0, unit) for unit, _ in find_unit_generators(modulus) if symbol == "GL"]
    matrices = np.tile(np.eye(dimension, dtype=np.int64), (len(changes) + 1, 1, 1))
    for matrix, (row, column, entry) in zip(matrices, changes, strict=False):
        matrix[row, column] = entry
    return build_matrix_group(matrices, ring, name)


def _expand_prime_power(match: re.Match[str]) -> str:
    prime, degree = (int(part) for part in match.groups() if part)
    if degree > MAX_FIELD_SIZE.bit_length():
        raise LimitError(f"Fields are limited to {MAX_FIELD_SIZE:,} elements.")
    return f"({prime**degree})"


def _rewrite_flat_matrix(match: re.Match[str]) -> str:
    """Rewrite the flat form of Sage and Magma, matrix(GF(3), 2, [1,1,0,1]), as a list of rows."""
    size = int(match[1])
    entries = match[2].split(",")
    if len(entries) != size**2:
        raise InputError(f"A matrix of the declared dimension {size} has {size**2} entries; got {len(entries)}.")
    return "," + format_matrix(entries[start : start + size] for start in range(0, len(entries), size))


def _parse_ring(text: str) -> IntegersModulo:
    declared_rings = {
        ("modulus" in part, int(size))
        for match in _RING.finditer(text)
        for part, size in match.groupdict().items()
        if size and part != "dimension"
    }
    declared_rings |= {(True, int(modulus)) for _, modulus in _RESIDUE.findall(text)}
    if len(declared_rings) > 1:
        raise InputError("The matrices name more than one ring. Give one, at the end.")
    for is_modulus, size in declared_rings:
        return IntegersModulo(size) if is_modulus else FiniteField(size)
    fields = [FiniteField(size) for size in sorted({int(size) for size in re.findall(r"Z\((\d+)\)", text)})]
    if len({field.characteristic for field in fields}) != 1:
        raise InputError("These matrices have no single ring. Add it at the end, as in 'over GF(3)' or 'mod 4'.")
    return FiniteField(fields[0].characteristic ** lcm(*(field.degree for field in fields)))


def _collect_matrices(node: Node, dimension: int | None) -> list[list[list[Node]]]:
    """Find the matrices, however many lists and calls enclose them. A declared `dimension` allows flat lists."""
    if get_node_kind(node) == "entry":
        raise InputError(f"A matrix is a list of rows. {_REMEDY_MESSAGE}")
    items = node.children
    if dimension is not None and _is_row(node):
        if len(items) != dimension**2:
            raise InputError(
                f"A matrix of the declared dimension {dimension} is {dimension} rows of {dimension} entries, or a "
                f"flat list of {dimension**2}; got a list of {len(items)} entries."
            )
        return [[items[start : start + dimension] for start in range(0, len(items), dimension)]]
    if get_node_kind(node) == "list" and all(map(_is_row, items)):
        rows = [row.children for row in items]
        if dimension is None or {len(rows), *map(len, rows)} == {dimension}:
            return [rows]
    return [matrix for item in items for matrix in _collect_matrices(item, dimension)]


def _is_row(node: Node) -> bool:
    return get_node_kind(node) == "list" and all(get_node_kind(item) == "entry" for item in node.children)


def _evaluate_entry(node: Node, ring: IntegersModulo) -> int:
    total = 0
    sign = 1
    for part in node.children:
        if get_node_kind(part) == "SIGN":
            sign = -1 if part == "-" else 1
            continue
        tokens = {get_node_kind(token): str(token) for token in part.children}
        residue = _RESIDUE.fullmatch(tokens.get("RESIDUE", ""))
        coefficient = int(residue[1] if residue else tokens.get("INTEGER", 1))
        if coefficient >= ring.characteristic and ring.size > ring.characteristic:
            raise InputError(
                f"In {ring.name} the entry {coefficient} may mean {coefficient % ring.characteristic}, "
                "or be a code for another element. Write entries in the generator z, such as z, z^2 or z+1."
            )
        root = _evaluate_field_generator(tokens, ring) if "ROOT" in tokens or "LETTER" in tokens else 1
        total = int(ring.add(total, ring.multiply(ring.from_integer(sign * coefficient), root)))
    return total


def _get_subfield(root: str, ring: IntegersModulo) -> FiniteField:
    """Return the field that GAP's `root` Z(q) generates, which must be a subfield of `ring`."""
    subfield = FiniteField(int(root[2:-1]))
    degree = ring.degree if isinstance(ring, FiniteField) else 1
    if subfield.characteristic != ring.characteristic or degree % subfield.degree:
        raise InputError(f"{root} does not lie in {ring.name}.")
    return subfield


def _evaluate_field_generator(tokens: dict[str, str], ring: IntegersModulo) -> int:
    """Evaluate a power of z or GAP's Z(q). Conway polynomials make Z(q) a known power of the generator of `ring`."""
    if not isinstance(ring, FiniteField) or ("LETTER" in tokens and ring.degree == 1):
        raise InputError(f"The entries of a matrix over {ring.name} must be integers.")
    subfield = _get_subfield(tokens["ROOT"], ring) if "ROOT" in tokens else ring
    return ring.raise_generator(int(tokens.get("EXPONENT", 1)) * ((ring.size - 1) // (subfield.size - 1)))
