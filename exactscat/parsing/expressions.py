"""Kernel cells as sympy expressions in a parameter and the Laplacian eigenvalue `lambda`.

Text is parsed with the grammar of numbers, and the expression is built node by node. Nothing is evaluated as code.
"""

import re
from collections.abc import Sequence
from fractions import Fraction

import sympy

from exactscat.arithmetic.expressions import (
    EIGENVALUE,
    MAX_POWER,
    Expression,
    enclose_expression,
    evaluate_exactly,
    require_supported,
)
from exactscat.arithmetic.intervals import EnclosureError, Interval, MagnitudeError
from exactscat.arithmetic.radical import Radical
from exactscat.errors import InputError, LimitError
from exactscat.parsing.grammar import Node, get_node_kind, parse_text
from exactscat.parsing.normalization import normalize_text, quote_text
from exactscat.parsing.numbers import EIGENVALUE_NAMES, NUMBER_GRAMMAR, parse_rational

MAX_EXPRESSION_CHARACTERS = 1_000

_REMEDY_MESSAGE = "Write it like sqrt(1 - t^2) or exp(-t*lambda)."
_FUNCTIONS = {"sqrt": sympy.sqrt, "exp": sympy.exp, "e^": sympy.exp, "cos": sympy.cos, "sin": sympy.sin}
_CONSTANTS = {"pi": sympy.pi, "i": sympy.I, "I": sympy.I, "j": sympy.I}
# The grammar applies a function without brackets to the literal alone, so cos 2t would be t*cos(2).
_UNBRACKETED_ARGUMENT = re.compile(r"(?<![a-z])(exp|cos|sin|e\^)\s*[\d.]+(?:e[+-]?\d+)?+\s*[a-z(*/^]", re.IGNORECASE)


def parse_expression(text: str, parameter: str) -> Expression:
    """Return the expression that `text` denotes, in which `parameter` and `lambda` are real symbols.

    >>> parse_expression("exp(-2tλ)/2", "t")
    exp(-2*lambda*t)/2
    """
    if len(text) > MAX_EXPRESSION_CHARACTERS:
        raise LimitError(f"An expression has {len(text):,} characters; the limit is {MAX_EXPRESSION_CHARACTERS:,}.")
    normalized = normalize_text(text.replace("λ", " lambda ")).replace("{", "(").replace("}", ")")
    if call := _UNBRACKETED_ARGUMENT.search(normalized):
        raise InputError(f"The argument of {call[1]} can be read in two ways. Write {call[1]}(2*t) or {call[1]}(2)*t.")
    return _build_node(parse_text(NUMBER_GRAMMAR, normalized, "kernel cell", _REMEDY_MESSAGE), parameter)


def convert_expression(expression: Expression) -> Radical | Expression:
    """Return the exact value of a sympy expression, or else a copy with real symbols and exact rationals."""
    replacements = {number: sympy.Rational(number) for number in expression.atoms(sympy.Float)}
    for symbol in expression.free_symbols:
        replacements[symbol] = EIGENVALUE if str(symbol) in EIGENVALUE_NAMES else sympy.Symbol(str(symbol), real=True)
    converted = expression.xreplace(replacements)
    require_supported(converted)
    value = None if converted.free_symbols else evaluate_exactly(converted, {})
    return converted if value is None else value


def _build_node(node: Node, parameter: str) -> Expression:
    """Build one node, and check its size before sympy combines it with another."""
    expression = _build_unchecked_node(node, parameter)
    require_supported(expression)
    # sympy evaluates a constant numerically to find its sign, which does not finish on a tower of exponentials.
    if get_node_kind(node) in ("call", "power", "juxtaposed") and not expression.has(sympy.I):
        try:
            enclose_expression(expression, dict.fromkeys(expression.free_symbols, Interval(Fraction(0), Fraction(0))))
        except EnclosureError as error:
            # The eigenvalue is replaced by 0 at the trivial character, which makes a constant too.
            is_constant_at_zero = expression.free_symbols == {EIGENVALUE} and isinstance(error, MagnitudeError)
            if is_constant_at_zero or not expression.free_symbols:
                raise InputError(f"A constant in the expression is out of range: {error}.") from None
    return expression


def _build_unchecked_node(node: Node, parameter: str) -> Expression:
    match get_node_kind(node), getattr(node, "children", None):
        case "DECIMAL", _:
            return sympy.Rational(parse_rational(str(node), "A literal"))
        case "NAME", _:
            return _build_name(str(node), parameter)
        case "signed", [sign, operand]:
            return (-1 if sign == "-" else 1) * _build_node(operand, parameter)
        case "sum", [first, *rest]:
            pairs = zip(["+", *rest[::2]], [first, *rest[1::2]], strict=True)
            return sympy.Add(*((-1 if sign == "-" else 1) * _build_node(term, parameter) for sign, term in pairs))
        case "product", factors:
            return _build_product(factors or (), parameter)
        case "power" | "juxtaposed", [base, exponent_node]:
            if get_node_kind(base) == "call" and base.children[0].lower() == "e^":
                raise InputError("A power of e^(x) can be read in two ways. Write exp(t^2) or exp(t)^2.")
            exponent = _build_node(exponent_node, parameter)
            if exponent.is_Rational and (abs(exponent) > MAX_POWER or exponent.q > MAX_POWER):
                raise LimitError(f"An expression is limited to powers and roots up to {MAX_POWER}.")
            return _build_node(base, parameter) ** exponent
        case "call", [function, argument_node]:
            argument = _build_node(argument_node, parameter)
            if function.lower() in _FUNCTIONS:
                return _FUNCTIONS[function.lower()](argument)
            if function.lower() not in ("e", "zeta") or not (argument.is_Integer and argument > 0):
                raise InputError(f"{quote_text(function)} cannot be used like this in an expression. {_REMEDY_MESSAGE}")
            return sympy.exp(2 * sympy.pi * sympy.I / argument)
    return _build_node(node.children[0], parameter)


def _build_name(name: str, parameter: str) -> Expression:
    if name == parameter:
        return sympy.Symbol(name, real=True)
    if name in EIGENVALUE_NAMES:
        return EIGENVALUE
    if name in _CONSTANTS:
        return _CONSTANTS[name]
    raise InputError(f"{quote_text(name)} is not the parameter {parameter}, lambda, pi or i. {_REMEDY_MESSAGE}")


def _build_product(nodes: Sequence[Node], parameter: str) -> Expression:
    factors = []
    is_divisor = False
    for node in nodes:
        if get_node_kind(node) == "TIMES":
            is_divisor = node == "/"
        elif is_divisor and get_node_kind(node) == "juxtaposed":
            raise InputError("A product after / can be read in two ways. Write 1/(2*t) or 1/2*t.")
        else:
            factors.append(_build_node(node, parameter) ** (-1 if is_divisor else 1))
    return sympy.Mul(*factors)
