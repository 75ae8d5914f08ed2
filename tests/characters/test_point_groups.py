"""Point groups in the notation of chemistry, against published tables and against the definitions."""

import json
import re
import shutil
import subprocess
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import exactscat as xs
from exactscat.characters.point_groups import get_point_group_notation
from exactscat.cli.commands.representation import run_representation_command
from exactscat.cli.commands.table import run_table_command
from exactscat.groups.families.point_groups import compute_point_group_matrices
from exactscat.parsing.labels import read_character, read_characters
from exactscat.parsing.numbers import parse_number

# The published heading and the class symbol of exactscat, where books differ in notation.
HEADING_VARIANTS = {
    "D4": {"C2(=C4^2)": "C2"},
    "D5h": {"2S5^2": "2S5^3"},
    "D8h": {"4σd": "4σv", "4σv": "4σd"},
    "O": {"3C2(=C4^2)": "3C2", "6C2": "6C2'"},
    "Oh": {"3C2(=C4^2)": "3C2", "6C2": "6C2'"},
}
HERMANN_MAUGUIN_SYMBOLS = (
    "1 -1 2 m 2/m 222 mm2 mmm 4 -4 4/m 422 4mm -42m 4/mmm 3 -3 32 3m -3m 6 -6 6/m 622 6mm -6m2 6/mmm "
    "23 m-3 432 -43m m-3m"
)


def load_published_tables():
    text = Path(__file__).with_name("point_group_tables.txt").read_text(encoding="utf-8")
    tables = {}
    for block in text.strip().split("\n\n")[1:]:
        header, *lines = block.split("\n")
        symbol, headings = header.split(": ")
        tables[symbol] = (headings.split(), [[cell.strip() for cell in line.split(";")] for line in lines])
    return tables


PUBLISHED_TABLES = load_published_tables()


@cache
def build_table(symbol):
    return xs.character_table(xs.group(f"PointGroup({symbol})"))


def run_table(*arguments):
    return CliRunner().invoke(run_table_command, list(map(str, arguments)))


def test_published_tables_cover_the_32_crystallographic_groups_and_ih():
    symbols = {xs.group(f"PointGroup({name})").point_group_symbol for name in HERMANN_MAUGUIN_SYMBOLS.split()}
    assert len(symbols) == 32
    assert symbols | {"Ih"} <= PUBLISHED_TABLES.keys()


@pytest.mark.parametrize("symbol", PUBLISHED_TABLES)
def test_symbols_labels_values_and_functions_equal_the_published_table(symbol):
    headings, rows = PUBLISHED_TABLES[symbol]
    table = build_table(symbol)
    notation = get_point_group_notation(table)
    headings = [HEADING_VARIANTS.get(symbol, {}).get(heading, heading) for heading in headings]
    assert sorted(headings) == sorted(notation.class_symbols)
    columns = list(map(notation.class_symbols.index, headings))
    expected = defaultdict(set)
    for label, values, linear, quadratic in rows:
        expected[label] |= {tuple(parse_number(value).to_cyclotomic() for value in values.split())}
        expected[label] |= {*linear.split(), *quadratic.split()}
    actual = defaultdict(set)
    for character, entry in zip(table, notation.characters, strict=True):
        actual[entry.real_label] |= {tuple(character[column] for column in columns)}
        actual[entry.real_label] |= set(
            re.findall(r"[^(), ]+", " ".join(entry.linear + entry.rotations + entry.quadratic))
        )
    # The source lists no functions for the trivial group.
    assert actual == expected or (symbol == "C1" and actual["A"] > expected["A"])


@pytest.mark.parametrize("symbol", PUBLISHED_TABLES)
def test_published_table_is_proved_with_its_labels(symbol, tmp_path):
    headings, rows = PUBLISHED_TABLES[symbol]
    lines = [[symbol, *headings, "linear", "quadratic"], *([row[0], *row[1].split(), *row[2:]] for row in rows)]
    (tmp_path / "table.tsv").write_text("\n".join(map("\t".join, lines)), encoding="utf-8")
    comparison = xs.compare_table(build_table(symbol), tmp_path / "table.tsv")
    assert "names of the rows" in comparison.checked
    assert not any("names" in text for text in comparison.ignored)


@pytest.mark.parametrize("symbol", ["C2v", "S10", "D7d", "C11h", "D12h", "Th", "Oh"])
def test_matrices_are_an_orthogonal_isomorphism_and_labels_are_distinct(symbol):
    table = build_table(symbol)
    matrices = np.array(compute_point_group_matrices(table.group, symbol), dtype=float)
    elements = table.group.elements()
    assert np.allclose(matrices[:, None] @ matrices, matrices[table.group.multiply(elements[:, None], elements)])
    assert np.allclose(matrices @ matrices.transpose(0, 2, 1), np.eye(3))
    assert len(np.unique(matrices.round(6) + 0.0, axis=0)) == table.group.order
    notation = get_point_group_notation(table)
    assert len(set(notation.class_symbols)) == len({entry.label for entry in notation.characters}) == len(table)


def test_matrices_are_refused_for_a_group_that_is_not_isomorphic():
    with pytest.raises(xs.ProofError, match="not isomorphic"):
        compute_point_group_matrices(xs.group("Z6"), "C3v")


@pytest.mark.parametrize(("name", "abstract_name"), [("Td", "S4"), ("C3h", "C3 x C2"), ("PointGroup(S4)", "C4")])
def test_formats_for_programs_equal_those_of_the_abstract_group(name, abstract_name):
    table, abstract_table = (xs.character_table(xs.group(text)) for text in (name, abstract_name))
    assert table.group == abstract_table.group
    assert xs.render_table(table, "csv") == xs.render_table(abstract_table, "csv")
    document, abstract_document = (json.loads(xs.render_table(each, "json")) for each in (table, abstract_table))
    assert len(document.pop("point_group")["characters"]) == len(table)
    assert document | {"notes": []} == abstract_document | {"notes": []}


@pytest.mark.parametrize("options", [{"format": "text"}, {"format": "text", "width": 40}, {"format": "markdown"},
    {"format": "latex"}, {"format": "latex", "width": 40}, {"format": "latex", "tabular": True}, {"format": "json"},
    {"format": "text", "textbook_order": True, "rows": ["size", "power", "representative"]}])  # fmt: skip
@pytest.mark.parametrize(
    ("symbol", "real"), [("Ci", False), ("C4h", False), ("C7", True), ("D3h", False), ("Ih", False)]
)
def test_printed_table_is_read_back_with_its_labels(symbol, options, real, tmp_path):
    table = build_table(symbol)
    path = tmp_path / ("table.json" if options["format"] == "json" else "table.txt")
    path.write_text(xs.render_table(table, real=real, **options), encoding="utf-8")
    comparison = xs.compare_table(table, path)
    assert "names of the rows" in comparison.checked
    assert any("basis functions" in text or "lines" in text for text in comparison.ignored)


@pytest.mark.parametrize(
    "symbol", ["C2v", "C4v", "C6v", "D2", "D2h", "D2d", "D3h", "D4h", "D3d", "C4", "Th", "Td", "I"]
)
def test_textbook_order_is_the_published_order(symbol):
    headings, rows = PUBLISHED_TABLES[symbol]
    lines = run_table(f"PointGroup({symbol})", "--textbook-order", "--width", 200).output.split("\n")
    start = next(index for index, line in enumerate(lines) if line.startswith("class"))
    assert lines[start].split()[1 : len(headings) + 1] == headings
    assert [line.split()[0].lstrip("12") for line in lines[start + 2 :][: len(rows)]] == [row[0] for row in rows]


@pytest.mark.parametrize("symbol", ["C1", "Cs", "C2v", "C3h", "S4", "D2h", "D3h", "D2d", "C1h", "Th", "Oh", "Ih"])
def test_stored_table_keeps_its_point_group(symbol, tmp_path):
    text = xs.render_table(build_table(symbol), "json")
    (tmp_path / "table.json").write_text(text, encoding="utf-8")
    reloaded = json.loads(xs.render_table(xs.read_table(tmp_path / "table.json"), "json"))
    assert reloaded["point_group"] == json.loads(text)["point_group"]
    assert xs.group(tmp_path / "table.json").point_group_symbol == reloaded["point_group"]["symbol"]


def test_stored_table_with_another_point_group_is_rejected(tmp_path):
    (tmp_path / "table.json").write_text(xs.render_table(build_table("Td"), "json").replace('"Td"', '"Oh"'))
    with pytest.raises(xs.InputError, match="point_group is 'Oh'"):
        xs.read_table(tmp_path / "table.json")


@pytest.mark.parametrize(
    ("symbol", "first", "second"),
    [("Td", "T1", "T2"), ("Td", "6S4", "6σd"), ("Oh", "6C4", "6S4"), ("D2h", "B1g", "B2g"), ("D2", "C2(z)", "C2(x)"),
     ("Th", "4S6 ", "4S6^5 "), ("Ih", "T1u", "T2u"), ("D4d", "E1 ", "E2 "), ("D3h", "2C3", "2S3")],
)  # fmt: skip
def test_table_with_exchanged_labels_is_rejected(symbol, first, second, tmp_path):
    text = xs.render_table(build_table(symbol), "markdown")
    (tmp_path / "table.md").write_text(second.join(p.replace(second, first) for p in text.split(first)), "utf-8")
    with pytest.raises(xs.ProofError):
        xs.compare_table(build_table(symbol), tmp_path / "table.md")


@pytest.mark.parametrize(("symbol", "other_symbol"), [("Td", "O"), ("C3v", "D3"), ("C4", "S4"), ("Cs", "Ci")])
def test_table_of_an_isomorphic_point_group_is_rejected(symbol, other_symbol, tmp_path):
    (tmp_path / "table.txt").write_text(xs.render_table(build_table(other_symbol)), encoding="utf-8")
    with pytest.raises(xs.ProofError):
        xs.compare_table(build_table(symbol), tmp_path / "table.txt")


BOOK_TABLES = {
    "C3": r"""\begin{tabular}{l|ccc|l|l}
        $C_3$ & $E$ & $C_3$ & $C_3^2$ & \multicolumn{2}{l}{$\varepsilon=e^{2\pi i/3}$} \\ \hline
        $A$ & 1 & 1 & 1 & $z, R_z$ & $x^2+y^2, z^2$ \\
        \multirow{2}{*}{$E$} & 1 & $\varepsilon$ & $\varepsilon^*$ & $(x,y)$ & $(x^2-y^2,xy)$ \\
        & 1 & $\varepsilon^*$ & $\varepsilon^{2*}$ & $(R_x,R_y)$ & $(xz,yz)$ \end{tabular}""",
    "C5v": "C5v,E,2C5,2C5^2,5σv\nA1,1,1,1,1\nA2,1,1,1,-1\nE1,2,2cos72°,2cos144°,0\nE2,2,2cos144°,2\\cos 72^\\circ,0",
    "C2h": """| | E | C<sub>2</sub> | i | σ<sub>h</sub> | |\n|-|-|-|-|-|-|
        | A<sub>g</sub> | 1 | 1 | 1 | 1 | x<sup>2</sup> |\n| B<sub>g</sub> | 1 | −1 | 1 | −1 | xz |
        | A<sub>u</sub> | 1 | 1 | −1 | −1 | z |\n| B<sub>u</sub> | 1 | −1 | −1 | 1 | x, y |""",
    "D5h": "\n".join(
        [
            ",E,2C5,2C5^2,5C2',σh,2S5,2S5^2,5σv",
            *(",".join([row[0], *row[1].split()]) for row in PUBLISHED_TABLES["D5h"][1]),
        ]
    ),
}


@pytest.mark.parametrize("symbol", BOOK_TABLES)
def test_table_in_the_layout_of_a_book_is_proved(symbol, tmp_path):
    (tmp_path / "table.txt").write_text(BOOK_TABLES[symbol], encoding="utf-8")
    comparison = xs.compare_table(build_table(symbol), tmp_path / "table.txt")
    assert {"names of the rows", "names of the classes"} <= set(comparison.checked)


@pytest.mark.parametrize(
    "text",
    [
        "1 & 1 & 1 \\\\ 1 & x & y \\\\ 1 & y & x \\end{array} $x=E(3), y=E(3)^2$",
        "e,linear,quadratic\n1,1,1\n1,z3,z3^2\n1,z3^2,z3",
    ],
)
def test_values_are_not_taken_for_basis_functions(text, tmp_path):
    (tmp_path / "table.txt").write_text("\\begin{array}{ccc}" * ("&" in text) + text)
    assert "the basis functions" not in xs.compare_table(build_table("C3"), tmp_path / "table.txt").ignored


def test_notebook_shows_the_symbols():
    html = build_table("T")._repr_html_()
    assert "4C<sub>3</sub><sup>2</sup>" in html
    assert "<sup>2</sup>E" in html
    assert "(x, y, z)" in html


def test_mulliken_labels_name_characters_in_every_spelling():
    table = build_table("D3h")
    labels = [entry.label for entry in get_point_group_notation(table).characters]
    for text in ("A2''", "a2''", 'A2"', "A″₂", "A''_2", r"$A_{2}^{\prime\prime}$"):
        assert labels[read_character(table, text)] == "A2''"
    assert read_characters(build_table("T"), "E, T") == [1, 2, 3]
    assert read_character(build_table("T"), "²E") == 1
    with pytest.raises(xs.InputError, match="1E or 2E"):
        read_character(build_table("T"), "E")


def test_commands_accept_and_print_mulliken_labels(tmp_path):
    assert "T1 * T2 = A2 + E + T2 + T1" in run_table("Td", "--tensor", "T1", "T2").output
    assert "(2E + 1E) * (2E + 1E) = 2*A + 2E + 1E" in run_table("T", "--tensor", "E", "E").output
    assert "Res E = 2*psi0" in run_table("Td", "--restrict", "<class 3C2>").output
    assert xs.compute_representation(build_table("Td"), "T1").character == 4
    assert "Sym^2 T2 = A1 + E + T2" in run_table("Td", "--symmetric-power", 2).output
    assert "Res E = psi2" in run_table("Td", "--restrict", "(1,2,3),(1,2)").output
    assert re.findall(r"^(\w+) +\+", run_table("Td", "--rows", "T1,A1").output, re.MULTILINE) == ["T1", "A1"]
    assert json.loads(CliRunner().invoke(run_representation_command, ["Oh", "Eg", "--json"]).output)["degree"] == 2
    (tmp_path / "kernel.csv").write_text("E,A2,A1\n0,0,1\n1,1,0\n")
    kernel = xs.read_kernel(build_table("C3v"), tmp_path / "kernel.csv")
    assert kernel.to_numpy().tolist() == [[1, 0, 0], [0, 1, 1]]


@pytest.mark.parametrize(
    ("text", "expected_symbol", "expected_order"),
    [("PointGroup(S4)", "S4", 4), ("S4", None, 24), ("D3", None, 6), ("point group D_3", "D3", 6), ("T_h", "Th", 24),
     ('PointGroup("c2v")', "C2v", 4), ("PointGroup(-43m)", "Td", 24), ("C1h", "Cs", 2), ("D1d", "C2h", 4),
     ("D₆h", "D6h", 24), ("C100v", None, 200)],
)  # fmt: skip
def test_name_selects_the_point_group(text, expected_symbol, expected_order):
    group = xs.group(text)
    assert (group.point_group_symbol, group.order) == (expected_symbol, expected_order)
    assert len(xs.render_table(xs.character_table(group))) > 0


@pytest.mark.parametrize("symbol", ["S3", "C0", "C25", "C3d", "", "A5"])
def test_invalid_point_group_is_rejected(symbol):
    with pytest.raises(xs.ExactscatError, match="point group"):
        xs.group(f"PointGroup({symbol})")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdfLaTeX")
def test_latex_compiles_within_the_margins(tmp_path):
    fragments = [xs.render_table(build_table(symbol), "latex", fragment=True) for symbol in ("C2v", "C7h", "Ih")]
    source = "\\documentclass{article}\\usepackage{booktabs}\\begin{document}\n" + "".join(fragments)
    (tmp_path / "tables.tex").write_text(source + "\\end{document}\n", encoding="ascii")
    result = subprocess.run(["pdflatex", "-halt-on-error", "tables.tex"], cwd=tmp_path, capture_output=True, check=True)
    assert b"Overfull \\hbox" not in result.stdout
