"""The weights of families with complex cells, against the moduli that sympy evaluates at a point."""

from fractions import Fraction

import pytest
import sympy

import exactscat as xs
from exactscat.kernels.family_boxes import cover_family
from exactscat.parsing.expressions import parse_expression
from exactscat.parsing.parameters import ParameterRange
from tests.support.builders import get_table


def compute_boxes(cell):
    kernel = xs.Kernel(get_table("Z2"), [[1, cell]])
    parameter = ParameterRange("t", Fraction(5, 4), Fraction(13, 10))
    return cover_family(kernel.table, kernel.storage, parameter, Fraction(1, 1000), 16).boxes


@pytest.mark.parametrize(
    "cell", ["sqrt(1+i*t)/2", "sqrt(i*(i*t+i))/2", "(sqrt(t)+i)/2", "1/(1+i*t)", "exp(i*sqrt(t)-t)", "((1+i*t)^2+i)/4"]
)
def test_boxes_contain_square_modulus_of_complex_cell(cell):
    expression = parse_expression(cell, "t")
    for box in compute_boxes(cell):
        expected = abs(complex(expression.subs(sympy.Symbol("t", real=True), sympy.Rational(box.low)))) ** 2
        assert float(box.lower[1]) - 1e-12 <= expected <= float(box.upper[1]) + 1e-12


@pytest.mark.parametrize(
    "cell", ["(sqrt(i*(i*t+i))+3*i)/3", "(sqrt((1+i*t)*(1-i*t)-3)+2*i)/2", "exp(-i*sqrt(i*(i*t+i)))"]
)
def test_complex_radicand_that_expands_to_a_negative_number_is_rejected(cell):
    # Each low-pass has a modulus above 1, but not if its square root is taken to be real.
    with pytest.raises(xs.InputError, match="real and imaginary parts"):
        compute_boxes(cell)
