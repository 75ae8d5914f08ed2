"""Matrix groups in characteristic 0, the catalogues, and the group files of other systems."""

from contextlib import suppress
from pathlib import Path
from random import Random

import numpy as np
import pytest
from click.testing import CliRunner

from exactscat.cli.commands.catalogue import run_catalogue_command
from exactscat.errors import ExactscatError, InputError
from exactscat.groups.families.transitive import load_transitive_entries
from exactscat.parsing.elements import read_elements
from exactscat.parsing.groups.reader import parse_group, read_group
from exactscat.parsing.numbers import parse_number

FILE_DIRECTORY = Path(__file__).parent / "group_files"
EXPECTED_FILES = {
    "magma-flat-matrices.m": (480, 24), "magma-comments.m": (21, 5), "gap-zmod.g": (16, 7), "magma-field.m": (12, 4),
    "gap-cyclotomic.g": (12, 6), "gap-integer.g": (12, 6), "meataxe.txt": (21, 5), "julia-perm.txt": (8, 5),
}  # fmt: skip
EXPECTED_ORDERS = {
    "W(A3)": 24, "W(B3)": 48, "W(C4)": 384, "W(D3)": 24, "W(D5)": 1920, "W(E_6)": 51840, "W(E7)": 2903040,
    "W(F4)": 1152, "W(G2)": 12, "W(H4)": 14400, "W(I2(5))": 10, 'WeylGroup(["B",2])': 8, "W(A2) x C2": 12,
    "Pauli(1)": 16, "Pauli(2)": 64, "Clifford(1)": 192, "Clifford(2)": 92160, "2O": 48, "binary icosahedral group": 120,
    "8T37": 168, "TransitiveGroup(4,3)": 8, "GO(3,3)": 48, "SO(0,3,5)": 120, "Omega(5,3)": 25920, "GO(+1,4,2)": 72,
    "Omega+(4,2)": 36, "GO(-1,4,2)": 120, "GO(5,2)": 720, "Omega(3,4)": 60, "SO(1,4,3)": 576, "Omega(1,2,3)": 1,
    "GO(1,2,2)": 2, "GO(1,2,3)": 4, "Omega-(2,5)": 3, "[[0,-1],[1,0]] over Z": 4, "[[0,1/2],[2,0]] over Q": 2,
    "Group([[0,-1],[1,0]])": 4, "MatrixGroup<2, Integers() | [0,-1,1,1]>": 6, "1 3 2 2\n11\n01": 3,
    "K<w> := CyclotomicField(8); G := MatrixGroup<2, K | [w,0,0,w^-1], [0,1,-1,0]>;": 16,
    "K<w> := GF(4); L<v> := GF(16); G := MatrixGroup<1, L | [w]>;": 3,
    "F<w> := GF(2^3); G := sub<GL(1, F) | [w^-1]>;": 7, "F<w> := GF(5); G := MatrixGroup<1, F | [2]>;": 4,
}  # fmt: skip


@pytest.mark.parametrize(("name", "expected"), EXPECTED_FILES.items())
def test_group_file_has_expected_order_and_class_count(name, expected):
    group = read_group(FILE_DIRECTORY / name)
    assert (group.order, len(group.representative_names)) == expected


@pytest.mark.parametrize(("text", "expected"), EXPECTED_ORDERS.items())
def test_group_has_expected_order(text, expected):
    assert parse_group(text).order == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[1,1],[0,1]] over Z", "infinite: matrix 1"),
        ("Group([[[0,-1],[1,0]],[[0,-1],[1,1]]])", "infinite: the product"),
        ("[[3/5,4/5],[-4/5,3/5]] over Q", "infinite"),
        ("[[1,1],[1,1]] over Z", "not invertible"),
        ("[[0,1/2],[2,0]] over Z", "declared ring"),
        ("[[E(3)]] over CF(4)", "declared ring"),
        ("Group([[[ZmodnZObj(1,8)]],[[ZmodnZObj(1,4)]]])", "more than one ring"),
        ("F<w> := GF(4); G := MatrixGroup<1, GF(8) | [w]>;", "does not lie in"),
        ("F := GF(5); a := F.1; G := MatrixGroup<1, F | [a]>;", "Cannot read"),
        ("12 1 3 1\n2\n1", "declares 3 entries"),
        ("12 1 3 1\n2\n1\n1", "once"),
        ("W(E9)", "not the type"),
        ("GO(4,3)", "sign"),
        ("4T6", "1 to 5"),
        ("PcGroupCode(123456789012345678901234,64)", "IsomorphismPermGroup"),
    ],
)
def test_invalid_group_reports_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse_group(text)


@pytest.mark.parametrize("text", ["2O", "W(H3)", "[[0,1/2],[2,0]], [[E(3),0],[0,1]] over CF(3)"])
def test_element_names_are_matrices_that_multiply_as_the_elements(text):
    group = parse_group(text)
    names = group.element_names()
    matrices = np.array(
        [
            [[complex(parse_number(entry)) for entry in row.split(",")] for row in name[2:-2].split("],[")]
            for name in names
        ]
    )
    elements = group.elements()
    assert np.allclose(matrices[:, None] @ matrices, matrices[group.multiply(elements[:, None], elements)])
    assert list(group.representative_names) == [names[element] for element in group.representatives]
    assert read_elements(group, ",".join(names[::7])) == elements[::7].tolist()


def test_generators_keep_their_matrices_and_other_matrices_are_rejected():
    group = parse_group("[[0,-1],[1,1]], [[0,1],[1,0]] over Z")
    assert list(map(group.element_name, group.generators)) == ["[[0,-1],[1,1]]", "[[0,1],[1,0]]"]
    for text in ("[[1,1],[0,1]]", "[[1,0],[0,0]]", "[[1]]", "[[1,0],[0]]", "[[E(3),0],[0,1]]"):
        with pytest.raises(InputError, match="not an element"):
            read_elements(group, text)


def test_transitive_groups_have_exported_orders():
    entries = load_transitive_entries()
    assert len(entries) == 651
    for label in list(entries)[::13]:
        assert parse_group(label).order == int(entries[label][0])


def test_catalogue_lists_one_degree_or_order():
    assert len(CliRunner().invoke(run_catalogue_command, ["transitive", "8"]).output.splitlines()) == 50
    assert len(CliRunner().invoke(run_catalogue_command, ["small", "8"]).output.splitlines()) == 5
    assert "W(E7)" in CliRunner().invoke(run_catalogue_command, []).output


def test_mutated_texts_raise_only_exactscat_errors():
    random = Random(0)
    texts = [(FILE_DIRECTORY / name).read_text() for name in EXPECTED_FILES]
    texts += [text for text, order in EXPECTED_ORDERS.items() if order < 20]
    parsed_count = 0
    for _ in range(600):
        characters = list(random.choice(texts))
        for _ in range(random.randint(1, 2)):
            index = random.randrange(len(characters))
            characters[index : index + random.randint(0, 1)] = random.choice(["", *'012[](),;-/^E"<> \n'])
        with suppress(ExactscatError):
            parsed_count += parse_group("".join(characters)).order > 0
    assert parsed_count > 20
