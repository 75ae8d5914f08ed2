"""Magma files that define a group through variables, such as the downloads of LMFDB."""

from flint import fmpz

from exactscat.errors import InputError, LimitError
from exactscat.parsing.grammar import parse_text
from exactscat.parsing.normalization import quote_text

_GRAMMAR = r"""
start: statement? (";" statement?)*
statement: _piece+
_piece: WORD | SYMBOL | ASSIGN | STRING
WORD: /\w+/
ASSIGN.2: ":="
STRING.2: /"[^"]*"/
SYMBOL: /[^\w\s;]/
COMMENT.3: /\/\*(.|\n)*?(\*\/|\Z)/
%ignore COMMENT
"""
_FIELDS = ("GF", "FiniteField", "GaloisField")
_RINGS = (*_FIELDS, "CyclotomicField", "Integers", "IntegerRing", "Rationals", "RationalField")
_RECORDS = ("rec", "recformat")
_MAX_EXPANDED_TOKENS = 2_000_000


def resolve_magma_program(text: str) -> str:
    """Return `text` without comments and records, and with its rings, their generators and aliases substituted.

    A final alias such as `G := GPerm` selects the group.

    >>> resolve_magma_program("F := GF(4); a := F.1; /* C3 */ G := MatrixGroup<1, F | [a]>;")
    'G:=MatrixGroup<1,GF(4)|[Z(4)]>'
    """
    tree = parse_text(_GRAMMAR, text, "Magma program", "Give statements such as G := PermutationGroup<3 | (1,2,3)>;")
    substitutions: dict[str, list[str]] = {}
    definitions: dict[str, list[str]] = {}
    statements: list[list[str]] = []
    for statement in tree.children:
        match list(map(str, statement.children)):
            case [_, ":=", constructor, *_] if constructor in _RECORDS:
                pass
            case [name, ":=", constructor, *arguments] if constructor in _RINGS:
                substitutions[name] = [constructor, *arguments]
            case [name, "<", generator, ">", ":=", constructor, *arguments] if constructor in _RINGS:
                substitutions[name] = [constructor, *arguments]
                substitutions[generator] = _get_ring_generator(substitutions[name])
            case [name, ":=", ring, ".", "1"] if ring in substitutions:
                substitutions[name] = _get_ring_generator(substitutions[ring])
            case [name, ":=", alias] if alias in definitions and statement is tree.children[-1]:
                statements = [tokens for tokens in statements if not _defines_group(tokens)] + [definitions[alias]]
            case tokens:
                expanded: list[str] = []
                for token in tokens:
                    expanded.extend(substitutions.get(token, [token]))
                    if len(expanded) > _MAX_EXPANDED_TOKENS:
                        raise LimitError(f"A statement is limited to {_MAX_EXPANDED_TOKENS:,} tokens.")
                statements.append(expanded)
                if _defines_group(expanded):
                    definitions[expanded[0]] = expanded
    return ";".join(map(_join_tokens, statements))


def _defines_group(tokens: list[str]) -> bool:
    return len(tokens) > 2 and tokens[1] == ":=" and tokens[2].endswith("Group")


def _get_ring_generator(ring: list[str]) -> list[str]:
    """Return tokens that name the ring too, since the matrices may be over an extension of it."""
    if ring[0] in _FIELDS:
        size = "".join(ring[2:-1]).removesuffix("^1")
        # GAP's Z(p) is a primitive root, which the generator of a prime field is not. GF(p).1 is rejected later.
        return [*ring, ".", "1"] if size.isdecimal() and fmpz(int(size)).is_prime() else ["Z", *ring[1:]]
    if ring[0] == "CyclotomicField":
        return ["E", *ring[1:]]
    raise InputError(f"{quote_text(_join_tokens(ring))} has no generator to name. Write its elements as numbers.")


def _join_tokens(tokens: list[str]) -> str:
    return "".join(
        " " + token if previous[-1:].isalnum() and token[0].isalnum() else token
        for previous, token in zip(["", *tokens], tokens, strict=False)
    )
