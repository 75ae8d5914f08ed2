"""Rewrite rules from other notations for groups to the notation of the grammar.

A rule that selects one group for a name that does not determine it adds a note, which is shown to the user.
Every pattern fails within a bounded distance or is anchored, so rewriting takes time in proportion to the text.
"""

import re
from collections.abc import Callable
from textwrap import dedent

from exactscat.errors import InputError, LimitError
from exactscat.groups.limits import MAX_POINTS
from exactscat.parsing.normalization import format_matrix

Replacement = str | Callable[[re.Match[str]], str]

_QUERY = r"(?:Size|Order|Display|Print|print|CharacterTable|Irr|ConjugacyClasses|Classes|StructureDescription|IdGroup)"
_METHOD = r"\w+\.(?:order|cardinality|character_table|conjugacy_classes)\(\)"
_QUERY_CALL = rf"(?:{_QUERY}\(){{1,3}}(?:{_METHOD}|\w+)\)+|{_METHOD}|[GH]"
# Groups repeat as (?>x*), since Python 3.11.2 mismatches a group in the equivalent x*+.
_TITLE = re.compile(r'"?[^\W\d](?>(?:[^][()<>=]|(?<=[A-Z\d])\([\d,]+\))*)')
_LIST_ITEM = re.compile(r"""\s*+([-*•] |\d+\. |\w+ ?[:,;\t])? *+(["']?)((?>(?:[(\[][\d ,]*+[)\]] ?)+))\2[\s,;]*+""")
_FAMILY_SYMBOLS = {
    "symmetric": "S",
    "alternating": "A",
    "cyclic": "CZ",
    "dihedral": "D",
    "quaternion": "Q",
    "mathieu": "M",
}
#: The heading that Magma prints above a permutation group. The reader checks the group against it.
MAGMA_HEADING = r"acting on a set of cardinality (?P<degree>\d+)(?:\s*Order = (?P<order>[\d^*= ]+))?"
_POINTS = r"(?: (?:point|letter|element|symbol|object|item|thing|number|label)s?)?"
_ORDER = r"\s+(?:group\s+)?of\s+order\s+(\d+)"


def _expand_ellipsis(match: re.Match[str]) -> str:
    first = int(match[1])
    last = int(match[3])
    if (match[2] and int(match[2]) != first + 1) or last < first:
        raise InputError(f"Dots stand for consecutive points, as in (1,2,...,9), which {match[0]} are not.")
    if max(last - first + 1, 1_000) * match.string.count("..") > 10 * MAX_POINTS:
        raise LimitError(f"Dots may stand for {10 * MAX_POINTS:,} points in all, in up to 1,000 cycles.")
    return ",".join(map(str, range(first, last + 1)))


def _rewrite_name_by_order(match: re.Match[str]) -> str:
    name, divisor = {"cyclic": ("C", 1), "dihedral": ("D", 2), "dicyclic": ("Dic", 4)}.get(match[1].lower(), ("Q", 1))
    if int(match[2]) % divisor:
        raise InputError(f"The order of a {match[1].lower()} group is a multiple of {divisor}; got {match[2]}.")
    return f"{name}{int(match[2]) // divisor}"


def _reject_residue_power(match: re.Match[str]) -> str:
    base = match[1]
    exponent = match[2]
    raise InputError(
        f"Z/{base}^{exponent} can be read in two ways. Write (Z/{base})^{exponent} or C({base}^{exponent})."
    )


def _reject_frobenius_name(match: re.Match[str]) -> str:
    raise InputError(
        f"F{match[1]} is Aff({match[1]}) in LMFDB and Magma, but a Frobenius group of order {match[1]} in many books. "
        "Write it like Aff(5), of order 20, or C7:C3, of order 21."
    )


def _reject_orthogonal_name(match: re.Match[str]) -> str:
    raise InputError(
        "O(n,q) is the full orthogonal group in most books, but On(q) is the simple group in the ATLAS. "
        "Write it like GO(5,3), SO(+1,4,3) or Omega(5,3)."
    )


def _check_family_word(match: re.Match[str]) -> str:
    """Drop the words before the symbol in "dihedral group D4", which must name the family of the symbol."""
    if match[2].upper() not in _FAMILY_SYMBOLS[match[1].lower()]:
        raise InputError(f"{match[2]}{match[3]} is not the symbol of a {match[1].lower()} group. Give only one name.")
    return ""


def _check_operation(match: re.Match[str]) -> str:
    """Drop the operation in (Z/12Z, +), unless it contradicts the set."""
    is_units = re.search(r"[*x]\}?$|^U", match[1].strip())
    if (match[2] == "+" and is_units) or (match[2] == "*" and not is_units and re.match(r"\(?Z", match[1])):
        raise InputError(f"{match[1]} is not a group under {match[2]}. Write Z/n for addition or Z_n^* for the units.")
    return match[1]


def _convert_sage_quotient(match: re.Match[str]) -> str:
    if match[3] and int(match[3]) != len(match[2].split(",")):
        raise InputError(f"FreeGroup({match[3]}) declares {match[3]} generators; got the names {match[2]}>.")
    return f"{match[2]}|{match[4]}>"


def _rewrite_orthogonal_sign(match: re.Match[str]) -> str:
    """Rewrite GO+( and GAP's GO(+1, as Magma's GOPlus(."""
    return match[1] + ("" if match[4] else "Minus" if "-" in match.groups() else "Plus") + "("


def _rewrite_latex_matrix(match: re.Match[str]) -> str:
    return format_matrix(row.split("&") for row in match[1].split("\\\\") if row.strip())


def _rewrite_semicolon_matrix(match: re.Match[str]) -> str:
    return format_matrix(row.replace(",", " ").split() for row in match[1].split(";"))


_RULES: list[tuple[str, Replacement]] = [
    # Surrounding text: quotes, a trailing period, and query calls from another program.
    (r"""^(["'])([A-Za-z<][^"']*)\1$""", r"\2"),
    (r"(?<=[\d)>])\.$", ""),
    (rf"[;\n](?:\s{{0,9}}\w{{1,20}} ?:?=)?\s{{0,9}}(?:{_QUERY_CALL})(?=;|\n|$)", ""),
    (r'\b(?:AtlasGroup|CharacterTable)\( ?"D(\d+)" ?\)', r"DihedralGroup(IsPermGroup,\1)"),  # GAP's Dn has order n
    (r'\b(?:(?:Atlas|Simple)?Group|CharacterTable)\( ?"([A-Za-z\d][^"]{0,80})" ?\)', r"\1"),
    (r"\b(?:groups\.(?:permutation|matrix|presentation)|libgap|gap|sympy\.combinatorics)\.", ""),
    (r"(?<=[a-z])_(?=[a-z]{2})", ""),  # small_group
    (r"^\w+ ?<[\w, ]*>\s*:=", ""),  # Magma's G<a,b> :=
    (r"^\S*lmfdb\.org/Groups/Abstract/(\S+)$", r"\1"),
    (r'^\{\s*"(?:generators|gens)"\s*:([^{}]*)\}$', r"\1"),
    (r"^(?:[Gg]enerators|Finitely presented group):? +(?=[(\[<])", ""),
    # Sage's descriptions, and plain English.
    (rf"^Permutation [Gg]roup (with generators|\w* ?{MAGMA_HEADING})", ""),
    (rf"^(Symmetric|Alternating) group \w* ?{MAGMA_HEADING}$", r"\1(\2)"),
    (r" as a permutation group$", ""),
    (r"(?i)^symmetric group of order (\d+)!$", r"S\1"),
    (r"(?i)^alternating group of order (\d+)!/2$", r"A\1"),
    (rf"(?i)^(?:the\s+)?([sa])(?:ymmetric|lternating) group (?:on|of degree) (\d+){_POINTS}$", r"\1\2"),
    (rf"(?i)^(?:the\s+)?(cyclic|dihedral|dicyclic|quaternion){_ORDER}$", _rewrite_name_by_order),
    (r"(?i)^(?:the\s+)?klein[ -](?:four|4)[ -]group(?: of order 4)?$", "V4"),
    (r"(?i)^(?:the\s+)?(trivial|quaternion) group$", r"\1"),
    (rf"(?i)^(?:the\s+)?({'|'.join(_FAMILY_SYMBOLS)}) group (?=([a-z])_?(\d+))", _check_family_word),
    # Subscripts and operators.
    (r"(?<=[CZ])_\{(\d+\^\d+)\}", r"(\1)"),
    (r"\bZ/(?:(\d+\^\d+) ?Z|\((\d+\^\d+)\)Z?)", r"C(\1\2)"),
    (r"\bZ/(\d+)\^(\d+)", _reject_residue_power),
    (r"\^\{ x +(\d+)\}", r"^\1"),  # a direct sum of copies
    (r"\bD_\{2 ?\* ?(\d+)\}", r"D\1"),
    (r"_(?=[\d(])(?<!\.2_)", ""),
    (r"(?:Σ|\bSigma)(?= ?\d)", "S"),
    (r"^F(\d+)$", _reject_frobenius_name),
    (r"\^\s{0,9}([*x])\s{0,9}(\d+)", r"\2^\1"),  # Z^*_13
    (r"^(\(Z/\w+\)) ?x$", r"\1^*"),
    (r"^\((.*),\s{0,9}([+*])\s{0,9}\)$", _check_operation),  # (Z/12Z, +)
    (r"^(\w+) ?(?:⋉|ltimes) ?(\w+)$", r"\2:\1"),
    (r"\bIntegers mod (\d+)(?=\))", r"Z/\1"),
    (r"(?<![\w.])(\d+)[Tt](\d+)\b", r"TransitiveGroup(\1,\2)"),
    (r"\b(GO|SO|Omega)(?:\^?\{?([+-])\}?\(|\( ?(?:([+-]?)1|(0)) ?,(?= ?\d+ ?,))", _rewrite_orthogonal_sign),
    (r"(?<=Group\() ?GrpPermCox ?,", ""),
    (r"(?i)^(?:the\s+)?(Pauli|Clifford) group on (\d+) qubits?$", r"\1(\2)"),
    (r"^O\^?[+-]?\d*\(.*", _reject_orthogonal_name),
    (r"(?i)^(?:the\s+)?binary (tetra|octa|icosa)hedral(?: group)?$", r"Binary\1hedral"),
    # Permutations.
    (r'\bperm(?="\()', ""),  # Julia
    (r"(?<=\() ?\[ ?1 ?\.\. ?(\d+) ?\] ?(?=\))", r"\1"),  # Sym([1..4])
    (r"(?<=\()(\d+)(?:[, ]{1,2}(\d+))?[, ]{0,2}\.{2,3}[, ]{0,2}(\d+)(?=\))", _expand_ellipsis),
    (r"^((?:\w+ ?= ?)?[{<\[]? ?)(?:e|id|1)(?= ?, ?\()", r"\1()"),
    (r"(?<=\)) and (?=\()", ","),
    (r"(?<=[)\]])[ \t]*(?=\n\s{0,9}(?:\w+ ?:?=|MatrixGroup\())", ";"),  # statements of Python, one a line
    (r"(?<=\])[ \t]*(?=\n\s{0,80}\[)", ","),  # lists, one a line
    # Presentations with a colon or a semicolon for the bar, and matrices.
    (r"^<([^\W\d][\w, ]*)[:;](?!=)(?=[^|]*$)", r"<\1|"),
    (r"^([^\W\d][\w, ]*\|[^<>]*)$|^[({]([^\W\d][\w, ]*\|[^<>]*)[)}]$", r"<\1\2>"),
    (r"^(\w+)\.(<[\w, ]*)> ?= ?FreeGroup\((\d*)\);\s*(?:\w+ ?= ?)?\1 ?/ ?\[([^;]*)\];?$", _convert_sage_quotient),
    (r"begin\{[pb]?matrix\}([^{}]{1,9999})end\{[pb]?matrix\}", _rewrite_latex_matrix),
    (r"\[([-\d, ]{1,999}(?:;[-\d, ]{1,999}){1,64})\]", _rewrite_semicolon_matrix),
]

_ALIASES: list[tuple[str, Replacement]] = [
    # The ATLAS.
    (r"2\.A([456])", lambda match: f"SL(2,{ {'4': 3, '5': 5, '6': 9}[match[1]] })"),
    (r"2\.(?:L2\(|PSL\(2,)(\d*[13579])\)", r"SL(2,\1)"),
    (r"A([57-9]|[1-9]\d)[.:]2", r"S\1"),
    (r"A6[.:]2_([123])", lambda match: {"1": "S6", "2": "PGL(2,9)", "3": "M10"}[match[1]]),
    (r"L2\((5|7|11|13|17|19|23|29|31)\)[.:]2", r"PGL(2,\1)"),
    (r"2\^(\d):L\1\(2\)", r"AGL(\1,2)"),
    ("2O", "BinaryOctahedral"),
    (r"2([TI])", lambda match: "SL(2,3)" if match[1] == "T" else "SL(2,5)"),
]


def _strip_list_markers(text: str) -> str:
    """Remove the title, bullets, names and quotes from a list that has one generator on each line."""
    lines = [line for line in text.split("\n") if line.strip(" ,;")]
    start = next((index for index, line in enumerate(lines) if not _TITLE.fullmatch(line)), 0)
    items = [_LIST_ITEM.fullmatch(line) for line in lines[start:]]
    if len(lines) < 2 or not all(items):
        return text
    is_marked = all(item and (item[1] or item[2]) for item in items)
    return ",".join(item[3] for item in items if item) if is_marked else dedent("\n".join(lines[start:]))


def normalize_notation(text: str) -> tuple[str, tuple[str, ...]]:
    """Return `text` in the notation of the grammar, with a note if it was an alias.

    >>> normalize_notation("Sym( [ 1 .. 4 ] )"), normalize_notation("2.A5")
    (('Sym(4)', ()), ('SL(2,5)', ('2.A5 was read as SL(2,5).',)))
    """
    for pattern, replacement in _RULES:
        text = re.sub(pattern, replacement, text)
    name = re.sub(r"[\s{}]|_(?=\D)", "", text[:40])
    for pattern, replacement in _ALIASES if len(text) < 40 else ():
        if match := re.fullmatch(pattern, name):
            canonical_name = replacement(match) if callable(replacement) else match.expand(replacement)
            return canonical_name, (f"{name} was read as {canonical_name}.",)
    return _strip_list_markers(dedent(text).strip()), ()
