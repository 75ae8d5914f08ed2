"""Matrix groups as Magma and Sage print them: a heading with the ring, then rows of entries in brackets."""

import re
from dataclasses import dataclass

from exactscat.errors import InputError
from exactscat.parsing.grammar import parse_text
from exactscat.parsing.normalization import format_matrix

_HEADING = re.compile(
    r"\s*(?:MatrixGroup\((?P<dimension>\d+), (?P<magma_ring>[^\n]{1,200}?)\)"
    r"(?: of order (?P<order>[\d^*= ]+))?\s*Generators:"
    r"|Matrix group over (?P<sage_ring>[^\n]{1,200}?) with (?P<count>\d+) generators)"
)
_GRAMMAR = r"""
start: "("? line+ ")"?
line: (row ","?)+ END?
row: "[" ENTRY+ "]"
ENTRY: /[^][\s,;]+( [-+] [^][\s,;]+)*/
END: ";"
"""
_RING_PATTERNS = {
    r"(?:GF\(|Finite Field (?:in \w+ )?of size )([\d^]+)\)?": r"GF(\1)",
    r"(?:IntegerRing\(|Integers\(|Ring of integers modulo )(\d+)\)?": r"Z/\1",
    r"Cyclotomic Field of order (\d+) and degree \d+": r"CF(\1)",
}


@dataclass(frozen=True)
class MatrixDisplay:
    """`text` is the group, written `... over RING`. `order` is Magma's product of prime powers, if printed."""

    text: str
    order: str | None


def parse_matrix_display(text: str) -> MatrixDisplay | None:
    r"""Return the group in a printed display, or None if `text` is none. Sage prints its matrices side by side.

    >>> parse_matrix_display("Matrix group over Integer Ring with 2 generators (\n[0 1]  [-1 0]\n[1 0], [ 0 1]\n)").text
    '[[0,1],[1,0]],[[-1,0],[0,1]] over Integer Ring'
    """
    if not (heading := _HEADING.match(text)):
        return None
    body = re.sub(r"\](,?)\s*\n", r"]\1;\n", text[heading.end() :].strip().removesuffix(")"))
    tree = parse_text(_GRAMMAR, body, "printed matrix group", "Copy the whole output.")
    lines = [[row.children for row in line.children if row != ";"] for line in tree.children]
    dimension = int(heading["dimension"] or len(lines[0][0]))
    bands = [lines[start : start + dimension] for start in range(0, len(lines), max(dimension, 1))]
    if any(len(band) != dimension or len(set(map(len, band))) != 1 for band in bands):
        raise InputError(f"The printed matrices must each have {dimension} rows. Copy the whole output.")
    matrices = [rows for band in bands for rows in zip(*band, strict=True)]
    if heading["count"] and int(heading["count"]) != len(matrices):
        raise InputError(f"The heading declares {heading['count']} generators; got {len(matrices)}.")
    ring = heading["magma_ring"] or heading["sage_ring"]
    for pattern, template in _RING_PATTERNS.items():
        ring = match.expand(template) if (match := re.fullmatch(pattern, ring)) else ring
    listing = ",".join(map(format_matrix, matrices))
    if ring.startswith("GF"):
        # Both systems use Conway polynomials, and print the generator under a name such as $.1, F.1, w or z2.
        listing = re.sub(r"[A-Za-z]*\.1(?!\d)|[A-Za-z]\w*", "z", listing)
    return MatrixDisplay(f"{listing} over {ring}", heading["order"])
