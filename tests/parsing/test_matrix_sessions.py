"""Matrix groups as GAP, Magma, Sage and OSCAR define and print them."""

from contextlib import suppress
from random import Random

import pytest

import exactscat as xs

MAGMA_DISPLAY = (
    "MatrixGroup(2, Integer Ring) of order 2^3\nGenerators:\n    [ 0 -1]\n    [ 1  0]\n\n    [0 1]\n    [1 0]"
)
SAGE_DISPLAY = "Matrix group over Integer Ring with 2 generators (\n[ 0 -1]  [0 1]\n[ 1  0], [1 0]\n)"
SQUARE_GROUP_TEXTS = [
    MAGMA_DISPLAY,
    SAGE_DISPLAY,
    "MatrixGroup([matrix(ZZ,[[0,-1],[1,0]]), matrix(ZZ,[[0,1],[1,0]])])",
    "MatrixGroup([matrix(QQ,2,[0,-1,1,0]), matrix(QQ,2,2,[0,1,1,0])])",
    "sage: a = matrix([[0,-1],[1,0]])\nsage: b = matrix(ZZ, [[0,1],[1,0]])\nsage: MatrixGroup([a, b])",
    "G := MatrixGroup<2, IntegerRing() | Matrix(2,2,[0,-1,1,0]), Matrix([[0,1],[1,0]])>;",
    "G := sub<GL(2,Integers()) | [0,-1,1,0],[0,1,1,0]>;",
    "gap> a := [[0,-1],[1,0]];;\ngap> b := [[0,1],[1,0]];;\ngap> G := Group([a,b]);;",
    "Group(-[[0,1],[-1,0]], 1/2*[[0,4],[4,0]]/2)",
    "matrix_group([matrix(ZZ,[0 -1;1 0]), matrix(ZZ,[0 1;1 0])])",
    "[[cos(pi/2),-sin(pi/2)],[sin(pi/2),cos(pi/2)]], [[0,1],[1,0]] over R",
    "[[0,-1],[1,0]], [[0,1],[1,0]] in GL(2,Z)",
]
EXPECTED_ORDERS = {
    "MatrixGroup(2, GF(2^2)) of order 2^2 * 3 * 5\nGenerators:\n[$.1 0]\n[0 $.1^2]\n\n[1 1]\n[1 0]": 60,
    "MatrixGroup(1, Cyclotomic Field of order 4 and degree 2)\nGenerators:\n    [-zeta_4]": 4,
    "Matrix group over Finite Field in a of size 2^2 with 1 generators (\n[a + 1     0]\n[    0     1]\n)": 3,
    "Matrix group over Ring of integers modulo 8 with 1 generators (\n[1 1]\n[0 1]\n)": 8,
    "Matrix group over Cyclotomic Field of order 6 and degree 2 with 1 generators (\n[zeta6 0]\n[0 -zeta6 + 1]\n)": 6,
    "G := sub<GL(2,3) | [1,1,0,1],[0,1,2,0]>;": 24,
    "a := [[1,1],[0,1]]*Z(3)^0;; b := [[0,1],[2,0]]*Z(3)^0;; G := Group(a,b);": 24,
    "Group([[1,1],[1,-1]]/Sqrt(2), [[1,0],[0,E(4)]])": 192,
    "[[i,0],[0,-i]], [[0,1],[-1,0]]": 8,
    "[[zeta3]] over Q(zeta3)": 3,
    "[ [ [ ZmodnZObj( 0, 4 ), ZmodnZObj( 1, 4 ) ], \n  [ ZmodnZObj( 1, 4 ), ZmodnZObj( 0, 4 ) ] ], \n"
    " [ [ ZmodnZObj( 1, 4 ), ZmodnZObj( 1, 4 ) ], \n  [ ZmodnZObj( 0, 4 ), ZmodnZObj( 1, 4 ) ] ], \n"
    " [ [ ZmodnZObj( 3, 4 ), ZmodnZObj( 0, 4 ) ], \n  [ ZmodnZObj( 0, 4 ), ZmodnZObj( 1, 4 ) ] ] ]": 96,
}


@pytest.mark.parametrize("text", SQUARE_GROUP_TEXTS)
def test_generators_are_the_written_matrices(text):
    group = xs.group(text)
    assert list(map(group.element_name, group.generators)) == ["[[0,-1],[1,0]]", "[[0,1],[1,0]]"]


@pytest.mark.parametrize(("text", "expected"), EXPECTED_ORDERS.items())
def test_file_has_expected_order(text, expected, tmp_path):
    (tmp_path / "group.txt").write_text(text + "\n")
    assert xs.group(tmp_path / "group.txt").order == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (MAGMA_DISPLAY.partition("\n\n")[0], "declared order"),
        (MAGMA_DISPLAY.rpartition("\n")[0], "each have 2 rows"),
        (SAGE_DISPLAY.replace("2 generators", "3 generators"), "declares 3 generators"),
        ("Group([[0,-1],[1,0]]^2)", "scalar"),
        ("Group([[0,-1],[1,0]]*2+1)", "scalar"),
        ("Group(1/[[0,-1],[1,0]])", "scalar"),
        ("a := [[0,-1],[1,0]];; Group(a, [[0,1],[1,0]]*a)", "scalar"),
        ("a := [[0,-1],[1,0]];; b := [[0,1],[1,0]];; Group(a)", "'b' is defined but not used"),
        ("G := Group([[0,-1],[1,0]]);; H := Group([[0,1],[1,0]]);", "more than one group"),
        ("MatrixGroup<3, Integers() | [[0,-1],[1,0]]>", "dimension"),
        ("[[E(4)]] over R", "declared ring"),
        ("MatrixGroup([matrix(ZZ,[[0,1/2],[2,0]])])", "declared ring"),
        ("O(5,3)", "ATLAS"),
    ],
)
def test_invalid_text_reports_cause(text, message):
    with pytest.raises(xs.InputError, match=message):
        xs.group(text)


def test_doubling_variables_stop_at_the_size_limit():
    statements = [f"a{index + 1} := [a{index}, a{index}]" for index in range(60)]
    with pytest.raises(xs.LimitError, match="characters"):
        xs.group(";".join(["a0 := [[E(4)]]", *statements, "Group(a60)"]))


def test_mutated_texts_raise_only_exactscat_errors():
    random = Random(0)
    texts = [*SQUARE_GROUP_TEXTS, *EXPECTED_ORDERS, "PointGroup(-43m)", 'PointGroup("D3h")']
    parsed_count = 0
    for _ in range(1000):
        characters = list(random.choice(texts))
        for _ in range(random.randint(1, 2)):
            index = random.randrange(len(characters))
            characters[index : index + random.randint(0, 2)] = random.choice(["", *'012[](),;-/^*a="<>| \n'])
        with suppress(xs.ExactscatError):
            parsed_count += xs.group("".join(characters)).order > 0
    assert parsed_count > 20


def test_exponent_with_a_leading_zero_is_not_read_as_a_unit_factor():
    with pytest.raises(xs.InputError, match="Cannot read"):
        xs.group("a := [[1]]*Z(7)^02;; G := Group(a);")
