"""The group of a matrix program, over Z, Q or a cyclotomic field. A finite ring is passed on to `read_matrices`."""

import re
from functools import cache
from math import lcm

from exactscat.arithmetic.cyclotomic import Cyclotomic
from exactscat.errors import InputError
from exactscat.groups.base import Group
from exactscat.groups.constructions.cyclotomic_matrices import build_cyclotomic_matrix_group
from exactscat.parsing.groups.matrices import read_matrices
from exactscat.parsing.groups.matrix_programs import REMEDY_MESSAGE, parse_matrix_program
from exactscat.parsing.normalization import format_matrix, quote_text
from exactscat.parsing.numbers import parse_number

_INTEGERS = re.compile(r"(the )?(ZZ?|[Ii]ntegers|Integer ?Ring)(\(\))?")
_RATIONALS = re.compile(r"(the )?(QQ?|[Rr]ationals|Rational ?Field)(\(\))?")
_REALS = re.compile(r"RR?|AA|(the )?reals")
_COMPLEX_NUMBERS = re.compile(r"CC?|QQbar|Cyclotomics|Universal ?Cyclotomic ?Field(\(\))?")
_CYCLOTOMIC_FIELD = re.compile(r"(?:CF|CyclotomicField)\((?P<order>[1-9]\d*)\)|Q\((?P<generator>.+)\)")
_FINITE_RING = re.compile(r"(GF|F|FiniteField|Z/?|Zmod|Integers(?: mod )?|IntegerRing)\(?\d[\d^]*\)?Z?")
# In GAP, a factor of 1 in a finite ring only names that ring.
_UNIT_FACTOR = re.compile(r"\((?P<entry>-?\d+)\)\*(?:Z\((?P<size>[\d^]+)\)\^0(?!\d)|One\(GF\((?P<field>[\d^]+)\)\))")


def read_matrix_program(text: str) -> Group:
    """Return the finite group that the matrices in `text` generate. Without a ring, the characteristic is 0.

    >>> read_matrix_program("[[E(4),0],[0,-E(4)]], [[0,1],[-1,0]]").order
    8
    """
    program = parse_matrix_program(text)
    listing = ",".join(map(format_matrix, program.matrices))
    rings = program.rings
    if any(map(_FINITE_RING.fullmatch, rings)) or re.search(r"\b(Z|Zmod[np]ZObj|GF)\(", listing):
        sizes = {factor["size"] or factor["field"] for factor in _UNIT_FACTOR.finditer(listing)}
        rings = [*(ring.replace("IntegerRing", "Integers") for ring in rings), *(f"GF({size})" for size in sizes)]
        return read_matrices(" over ".join([_UNIT_FACTOR.sub(r"\g<entry>", listing), *sorted(rings)]))
    evaluate_entry = cache(_evaluate_entry)
    matrices = [[list(map(evaluate_entry, row)) for row in matrix] for matrix in program.matrices]
    entries = dict.fromkeys(entry for matrix in matrices for row in matrix for entry in row)
    for ring in rings:
        _check_ring(ring, list(entries))
    return build_cyclotomic_matrix_group(matrices)


def _evaluate_entry(text: str) -> Cyclotomic:
    value = parse_number(text).to_cyclotomic()
    if value is None:
        raise InputError(f"The entry {quote_text(text)} is not a cyclotomic number. {REMEDY_MESSAGE}")
    return value


def _check_ring(ring: str, entries: list[Cyclotomic]) -> None:
    """Raise `InputError` unless `entries` lie in `ring` or, for a field such as Q(sqrt(5)), in its cyclotomic hull."""
    if _COMPLEX_NUMBERS.fullmatch(ring):
        return
    if _REALS.fullmatch(ring):
        nonmembers = [entry for entry in entries if not entry.is_real]
    elif _INTEGERS.fullmatch(ring) or _RATIONALS.fullmatch(ring):
        is_field = not _INTEGERS.fullmatch(ring)
        nonmembers = [entry for entry in entries if not (entry.is_rational and (is_field or entry.denominator == 1))]
    elif field := _CYCLOTOMIC_FIELD.fullmatch(ring):
        generators = map(_evaluate_entry, field["generator"].split(",")) if field["generator"] else ()
        conductor = lcm(int(field["order"] or 1), *(generator.conductor for generator in generators))
        nonmembers = [entry for entry in entries if conductor % entry.conductor]
    else:
        raise InputError(f"Unknown ring {quote_text(ring)}. Write Z, Q, CF(n), C, GF(q) or Z/n.")
    if nonmembers:
        raise InputError(f"The entry {quote_text(str(nonmembers[0]))} does not lie in the declared ring {ring}.")
