"""The extent of a function's argument in a kernel cell."""

import pytest

from exactscat.errors import InputError
from exactscat.parsing.expressions import parse_expression


@pytest.mark.parametrize("text", ["cos 2t", r"\sin 2\lambda", "e^2t", "exp 0.5 t", "cos 2*t", "sin 1/2*t", "2cos2(t)"])
def test_product_without_brackets_is_rejected_as_an_argument(text):
    with pytest.raises(InputError, match="two ways"):
        parse_expression(text, "t")


@pytest.mark.parametrize("text", ["e^2^t", "e^(t)^2", "e^{-t}^2", "2e^(t)**2", "E^(t)²", "cos 2^t"])
def test_power_without_brackets_is_rejected_as_an_argument(text):
    with pytest.raises(InputError, match="two ways"):
        parse_expression(text, "t")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("e^(t^2)", "exp(t**2)"),
        ("(e^(t))^2", "exp(2*t)"),
        ("exp(t)^2", "exp(2*t)"),
        ("cos(2t)", "cos(2*t)"),
        ("e^{2t}", "exp(2*t)"),
        ("cos(2)*t", "t*cos(2)"),
        ("t cos 2", "t*cos(2)"),
        ("t + sin 1e2", "t + sin(100)"),
    ],
)
def test_unambiguous_argument_is_read(text, expected):
    assert str(parse_expression(text, "t")) == expected
