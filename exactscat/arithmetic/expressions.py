"""Values of sympy expressions: enclosures on intervals, and exact values at a point.

sympy only holds the tree and rewrites it. Every number comes from `intervals` or from exact arithmetic. Importing this
module imports sympy, which is slow.
"""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from math import comb, prod
from operator import add, mul
from typing import Any

import sympy
from flint import arb

from exactscat.arithmetic.conversion import convert_to_fraction
from exactscat.arithmetic.cyclotomic import Cyclotomic
from exactscat.arithmetic.intervals import (
    EnclosureError,
    Interval,
    enclose_exp,
    enclose_log,
    enclose_pi,
    enclose_sqrt,
    enclose_wave,
)
from exactscat.arithmetic.radical import Radical
from exactscat.errors import InputError, LimitError

Expression = Any
"""A sympy expression. sympy has no type annotations."""

EIGENVALUE = sympy.Symbol("lambda", real=True)
MAX_POWER = 128

_MAX_RATIONAL_BITS = 13_000
_MAX_EXPANDED_TERMS = 2_000
_MAX_ROOT_ORDER = 10_000
_OPERATIONS = (sympy.Add, sympy.Mul, sympy.Pow, sympy.exp, sympy.log, sympy.cos, sympy.sin, sympy.Abs)


def require_supported(expression: Expression) -> None:
    """Raise `InputError` for an operation that cannot be enclosed, and `LimitError` for a number that is too large."""
    for node in sympy.preorder_traversal(expression):
        if not (
            node.is_Rational or node.is_Symbol or isinstance(node, _OPERATIONS) or node in (sympy.I, sympy.pi, sympy.E)
        ):
            raise InputError(
                f"{str(node)[:40]} is not finite, or not supported. An expression may use + - * / ^, sqrt, exp, cos "
                "and sin."
            )
        is_long = node.is_Rational and max(node.p.bit_length(), node.q.bit_length()) > _MAX_RATIONAL_BITS
        if is_long or (node.is_Pow and node.exp.is_Rational and abs(node.exp) > MAX_POWER):
            raise LimitError(f"An expression is limited to powers up to {MAX_POWER} and numbers of 3,900 digits.")


def list_domain_guards(expression: Expression) -> list[Expression]:
    """Return real expressions that have enclosures only where no divisor is 0 and each logarithm is real.

    `compute_square_modulus` and substitution can cancel such a subexpression, as in |exp(i/t)|² = 1.
    """
    guards = []
    for node in sorted(expression.atoms(sympy.Pow, sympy.log), key=sympy.default_sort_key):
        if not node.is_Pow:
            guards.append(node)
        elif not node.exp.is_positive:
            guards.append(1 / (compute_square_modulus(node.base) if node.base.has(sympy.I) else node.base))
    return guards


def compute_square_modulus(expression: Expression) -> Expression:
    """Return |expression|² without the imaginary unit, for nonnegative radicands and within `list_domain_guards`."""
    factors = []
    for factor in sympy.Mul.make_args(expression):
        if not factor.has(sympy.I):
            factors.append(factor**2)
        elif isinstance(factor, sympy.exp):
            factors.append(sympy.exp(2 * _split_complex(factor.args[0])[0]))
        elif factor.is_Pow and factor.exp.is_Rational:
            factors.append(compute_square_modulus(factor.base) ** factor.exp)
        else:
            real_part, imaginary_part = _split_complex(factor)
            factors.append(real_part**2 + imaginary_part**2)
    return sympy.Mul(*factors)


def _split_complex(expression: Expression) -> tuple[Expression, Expression]:
    expanded = expand_if_small(expression)
    imaginary_part = expanded.coeff(sympy.I)
    real_part = expand_if_small(expanded - sympy.I * imaginary_part)
    # Expansion can cancel i in a radicand, as in sqrt(i·(i·t + i)), which leaves an imaginary root without i.
    has_complex_root = any(node.base.has(sympy.I) and not node.exp.is_Integer for node in expression.atoms(sympy.Pow))
    if has_complex_root or real_part.has(sympy.I) or imaginary_part.has(sympy.I):
        raise InputError(
            f"Cannot split {str(expression)[:60]} into real and imaginary parts. Write it as a + b*i, or as a product."
        )
    return real_part, imaginary_part


def expand_if_small(expression: Expression) -> Expression:
    """Return the expansion of products and powers, or `expression` if that would have too many terms."""
    is_small = all(_estimate_term_count(node) <= _MAX_EXPANDED_TERMS for node in sympy.preorder_traversal(expression))
    return sympy.expand(expression) if is_small else expression


def _estimate_term_count(node: Expression) -> int:
    if node.is_Add or node.is_Mul:
        counts = list(map(_estimate_term_count, node.args))
        return sum(counts) if node.is_Add else prod(counts)
    if node.is_Pow and node.exp.is_Rational:
        power = abs(node.exp.p) // node.exp.q + (node.exp.q > 1)
        return comb(min(_estimate_term_count(node.base), _MAX_EXPANDED_TERMS + 1) + power - 1, power)
    return 1


def is_identically_zero(expression: Expression) -> bool:
    """Return whether expansion proves that `expression` is 0 wherever it is defined. False means unproved."""
    numerator = expand_if_small(expression).as_numer_denom()[0]
    return bool(expand_if_small(numerator.rewrite((sympy.cos, sympy.sin), sympy.exp)) == 0)


def enclose_expression(node: Expression, values: Mapping[Expression, Interval]) -> Interval:
    """Enclose a real expression for all values of its symbols in their intervals, or raise `EnclosureError`."""
    if node.is_Rational:
        return Interval(fraction := Fraction(node.p, node.q), fraction)
    if node.is_Symbol:
        return values[node]
    if node is sympy.pi or node is sympy.E:
        return enclose_pi() if node is sympy.pi else enclose_exp(Interval.enclose_number(1))
    if not isinstance(node, _OPERATIONS):
        raise EnclosureError(f"{str(node)[:40]} is not a real number")
    operands = [enclose_expression(argument, values) for argument in node.args]
    if node.is_Add or node.is_Mul:
        result: Interval = reduce(add if node.is_Add else mul, operands)
        return result
    if node.is_Pow:
        if node.exp.is_Rational and node.exp.q <= 2:
            return (operands[0] if node.exp.q == 1 else enclose_sqrt(operands[0])) ** int(node.exp.p)
        return enclose_exp(operands[1] * enclose_log(operands[0]))
    if isinstance(node, sympy.cos | sympy.sin):
        return enclose_wave(arb.cos if isinstance(node, sympy.cos) else arb.sin, operands[0])
    if isinstance(node, sympy.Abs):
        return abs(operands[0])
    return enclose_exp(operands[0]) if isinstance(node, sympy.exp) else enclose_log(operands[0])


def enclose_range(expression: Expression, symbol: Expression, values: Mapping[Expression, Interval]) -> Interval:
    """Enclose as `enclose_expression` does, and by the end points of `symbol` if the derivative keeps its sign."""
    result = enclose_expression(expression, values)
    domain = values[symbol]
    if domain.lower == domain.upper or (derivative := _differentiate_if_useful(expression, symbol)) is None:
        return result
    try:
        slope = enclose_expression(derivative, values)
        if slope.lower < 0 < slope.upper:
            return result
        first, last = (
            enclose_expression(expression, {**values, symbol: Interval(x, x)}) for x in (domain.lower, domain.upper)
        )
    except EnclosureError:
        return result
    return result.intersect_with(first.join_with(last))


@lru_cache(maxsize=4_096)
def _differentiate_if_useful(expression: Expression, symbol: Expression) -> Expression | None:
    """Return None if `symbol` occurs at most once outside cos and sin, as the plain enclosure is then tight."""
    is_tight = expression.count(symbol) <= 1 and not expression.has(sympy.cos, sympy.sin)
    return None if is_tight else expression.diff(symbol)


def evaluate_exactly(expression: Expression, values: Mapping[Expression, Cyclotomic]) -> Radical | None:
    """Return the value as a cyclotomic times a square root, or None if it is undefined or has no such form here."""
    try:
        return _evaluate_node(expression, values)
    except (InputError, LimitError, ZeroDivisionError, EnclosureError):
        return None


def _evaluate_node(node: Expression, values: Mapping[Expression, Cyclotomic]) -> Radical:
    if node.is_Rational or node.is_Symbol or node is sympy.I:
        return Radical(convert_to_fraction(node) if node.is_Rational else values.get(node, Cyclotomic.root(4)))
    if node.is_Add or node.is_Mul:
        result: Radical = reduce(add if node.is_Add else mul, (_evaluate_node(x, values) for x in node.args))
        return result
    if node.is_Pow:
        exponent = _evaluate_rational(node.exp, values)
        base = _evaluate_node(node.base, values)
        bit_count = max(abs(n).bit_length() for _, n in (*base.square.terms, (0, base.square.denominator)))
        if exponent.denominator > 2 or abs(exponent) * bit_count > _MAX_RATIONAL_BITS:
            raise EnclosureError("the power has no short exact form")
        base = Radical.sqrt(base) if exponent.denominator == 2 else base
        return reduce(mul, [base if exponent > 0 else 1 / base] * abs(exponent.numerator), Radical(1))
    if isinstance(node, sympy.exp | sympy.cos | sympy.sin):
        turn = 2 * sympy.pi * (sympy.I if isinstance(node, sympy.exp) else 1)
        turns = _evaluate_rational(node.args[0] / turn if node.has(sympy.pi) else node.args[0], values)
        if (not turns or node.has(sympy.pi)) and turns.denominator <= _MAX_ROOT_ORDER:
            root = Cyclotomic.root(turns.denominator, turns.numerator)
            is_cosine = isinstance(node, sympy.cos)
            return Radical(root if isinstance(node, sympy.exp) else root.real if is_cosine else root.imag)
    raise EnclosureError("the value has no exact form")


def _evaluate_rational(node: Expression, values: Mapping[Expression, Cyclotomic]) -> Fraction:
    value = _evaluate_node(node, values).to_cyclotomic()
    if value is None or not value.is_rational:
        raise EnclosureError("the value is not rational")
    return value.as_fraction()
