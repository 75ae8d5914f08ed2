"""Tables as other systems, papers and this package print them."""

import os
import shutil
import subprocess
from contextlib import suppress
from random import Random

import pytest

import exactscat as xs
from exactscat.parsing.printed_tables.legend import Legend
from tests.support.builders import get_table, run_command
from tests.support.files import save_text
from tests.support.paths import DATA_DIRECTORY

SAMPLE_GROUPS = {"gap.txt": "SL(2,3)", "sage.txt": "A4", "oscar.txt": "Aff(5)", "magma.txt": "D5", "latex.tex": "S3"}

MAGMA_C6 = """\
> CharacterTable(G);

Character Table of Group G
--------------------------

----------------------
Class |   1  2   3   4
Size  |   1  1   1   1
Order |   1  2   3   3
----------------------
p  =  2   1  1   4   3
----------------------
X.1   +   1  1   1   1
X.2   +   1 -1   1   1
X.3   0   1  1   J -1-J
X.4   0   1 -1   J -1-J
X.5   0   1  1 -1-J   J
X.6   0   1 -1 -1-J   J

-----------------
Class |     5   6
Size  |     1   1
Order |     6   6
-----------------
p  =  2     3   4
-----------------
X.1   +     1   1
X.2   +    -1  -1
X.3   0  -1-J   J
X.4   0   1+J  -J
X.5   0     J -1-J
X.6   0    -J 1+J

Explanation of Character Value Symbols
--------------------------------------

J = RootOfUnity(3)
"""
OSCAR_D5 = """\
julia> character_table(dihedral_group(10))
Character table of pc group of order 10

 2  1  1               .               .
 5  1  .               1               1

   1a 2a              5a              5b

χ₁  1  1               1               1
χ₂  1 -1               1               1
χ₃  2  . -ζ₅³ - ζ₅² - 1       ζ₅³ + ζ₅²
χ₄  2  .       ζ₅³ + ζ₅² -ζ₅³ - ζ₅² - 1
"""
PAPER_A4 = r"""
\begin{table}[ht]\centering % the group $A_4$
\begin{tabular}{@{}l|p{1cm}ccc@{}}
\toprule
\multicolumn{5}{c}{\textbf{The characters}} \\
 & $1$ & $(1\,2)(3\,4)$ & $(1\,2\,3)$ & $(1\,3\,2)$ \\ \cmidrule(lr){2-5}
$\chi_1$ & $1$ & $\phantom{-}1$ & 1 & 1 \\[2pt]
$\chi_2$ & $1$ & $1$ & $\omega$ & $\omega^2$ \\
$\chi_3$ & $1$ & $1$ & $\bar\omega$ & $\frac{-1+i\sqrt{3}}{2}$ \\
$\chi_4$ & $\mathbf{3}$ & $-1$ & $\cdot$ & $0$ \\ \bottomrule
\end{tabular}
\caption{Here $\omega = e^{2\pi i/3}$.}
\end{table}
"""
MARKDOWN_C5 = """\
|  | e | g | g^2 | g^3 | g^4 |
|--|---|---|---|---|---|
| a | 1 | 1 | 1 | 1 | 1 |
| b | 1 | ζ | ζ² | ζ³ | ζ⁴ |
| c | 1 | ζ² | ζ⁴ | ζ | ζ³ |
| d | 1 | ζ³ | ζ | ζ⁴ | ζ² |
| f | 1 | ζ⁴ | ζ³ | ζ² | ζ |

where ζ = exp(2πi/5)
"""
GAP_IRR = """\
gap> Irr(G);
[ Character( CharacterTable( Group([ (1,2,3) ]) ), [ 1, 1, 1 ] ),
  Character( CharacterTable( Group([ (1,2,3) ]) ), [ 1, E(3),
      E(3)^2 ] ), Character( CharacterTable( Group([ (1,2,3) ]) ), [ 1, E(3)^2, E(3) ] ) ]
"""
# The group, the text, and a replacement that makes the table wrong.
EXAMPLES = [
    ("C6", MAGMA_C6, ("1+J  -J", "-J  1+J")),
    ("D5", OSCAR_D5, ("5  1  .", "5  1  1")),
    ("A4", PAPER_A4, ("2\\pi i/3", "2\\pi i/6")),
    ("C5", MARKDOWN_C5, ("g^2 | g^3", "g^3 | g^2")),
    ("C3", GAP_IRR, ("[ 1, 1, 1 ]", "[ 1, 1, -1 ]")),
    ("S3", "Matrix([[1, 1, 1], [1, -1, 1], [2, 0, -1]])", ("0, -1", "-1, 0")),
]


def compare_text(group_text, text):
    return xs.compare_table(get_table(group_text), save_text(text, "table.txt"))


@pytest.mark.parametrize(("suffix", "group_text"), SAMPLE_GROUPS.items())
def test_sample_is_proved_and_its_misprint_is_rejected(suffix, group_text):
    path = DATA_DIRECTORY / "formats" / f"table-{suffix}"
    run_command("table", group_text, "--against", path, expected_code=0)
    run_command("table", group_text, "--against", path.with_stem(f"{path.stem}-misprint"), expected_code=1)


@pytest.mark.parametrize(
    ("name", "group_text", "exit_code"), [("real", "C3", 0), ("row-names", "S3", 1), ("class-sizes", "C3v", 1)]
)
def test_delimited_sample(name, group_text, exit_code):
    path = DATA_DIRECTORY / "formats" / f"table-{name}.csv"
    run_command("table", group_text, "--against", path, expected_code=exit_code)


@pytest.mark.parametrize(("group_text", "text", "misprint"), EXAMPLES, ids=[case[0] for case in EXAMPLES])
def test_printed_table_is_proved_and_one_change_is_rejected(group_text, text, misprint):
    assert sorted(compare_text(group_text, text).match.rows) == list(range(len(get_table(group_text))))
    assert misprint[0] in text
    with pytest.raises(xs.ProofError):
        compare_text(group_text, text.replace(*misprint))


@pytest.mark.parametrize("real", [False, True])
@pytest.mark.parametrize("format_name", ["text", "markdown", "latex", "csv"])
@pytest.mark.parametrize("group_text", ["C1", "Q8", "A5", "PSL(2,8)", "Z2 x Z5", "S3 x C4", "Aff(7)", "M11", "D7"])
def test_own_output_is_read_back(group_text, format_name, real):
    table = get_table(group_text)
    result = compare_text(group_text, xs.render_table(table, format_name, width=44, real=real))
    assert result.match.is_real == (real and set(table.indicators) != {1})
    assert {"sizes", "centraliser orders"} <= set(result.checked)


def test_tall_latex_table_and_bare_tabular_are_read_back():
    for options in ({"fragment": True}, {"tabular": True}):
        assert len(compare_text("D80", xs.render_table(get_table("D80"), "latex", **options)).match.rows) == 43


def test_delimited_table_is_read_from_a_pipe():
    read_descriptor, write_descriptor = os.pipe()
    with open(read_descriptor, "rb"):
        with open(write_descriptor, "wb") as writer:
            writer.write(b"1,1\n1,-1\n")
        assert list(xs.compare_table(get_table("C2"), f"/dev/fd/{read_descriptor}").match.rows) == [0, 1]


def test_unsupported_workbook_is_named_as_one(tmp_path):
    (tmp_path / "table.xls").write_bytes(b"\xd0\xcf\x11\xe0")
    with pytest.raises(xs.InputError, match="unsupported workbook"):
        xs.compare_table(get_table("C2"), tmp_path / "table.xls")


def test_inconsistent_legend_is_rejected():
    with pytest.raises(xs.ProofError, match="legend"):
        compare_text("A5", xs.render_table(get_table("A5")).replace("= 1+b5", "= 2+b5"))


def test_undefined_omega_is_reported_and_never_gives_a_rejection():
    text = PAPER_A4.replace(r"Here $\omega = e^{2\pi i/3}$.", "")
    assert "an undefined symbol, read as omega = E(3)" in compare_text("A4", text).ignored
    with pytest.raises(xs.InputError, match="without defining"):
        compare_text("A4", text.replace(r"\omega^2", r"\omega^4"))


def test_row_with_a_missing_cell_is_an_input_error():
    with pytest.raises(xs.InputError, match="line 10: expected 4 cells"):
        compare_text("D5", OSCAR_D5.replace("χ₂  1 -1", "χ₂  1"))


def test_block_without_class_names_is_an_input_error_and_no_rejection():
    with pytest.raises(xs.InputError, match="no row of class names"):
        compare_text("C6", MAGMA_C6.replace("Class |     5   6", ""))


def test_magma_sparse_basis_of_a_composite_conductor():
    text = "(CyclotomicField(15: Sparse := true)) ! [ RationalField() | -1, -1, 0, 0, -1, -2, -1, -2 ]"
    assert Legend().evaluate(text) == (xs.square_root(-15) - 1) / 2


@pytest.mark.skipif(shutil.which("gap") is None, reason="needs GAP")
@pytest.mark.parametrize("options", ["", ', rec(indicator := true, centralizers := "ATLAS")'])
def test_live_display_of_gap(options):
    calls = {
        "PSL(2,8)": "PSL(2,8)",
        "J1": '"J1"',
        "C9": "CyclicGroup(9)",
        "SL(2,7)": "SL(2,7)",
        "PSL(2,31)": '"L2(31)"',
    }
    script = "SizeScreen([60]);;" + "".join(
        f'Display(CharacterTable({call}){options}); Print("@\\n");' for call in calls.values()
    )
    output = subprocess.run(["gap", "-q"], input=script, capture_output=True, text=True, timeout=300).stdout
    for group_text, text in zip(calls, output.split("@\n")[:-1], strict=True):
        assert ("indicators" if options else "centraliser orders") in compare_text(group_text, text).checked


def test_mutated_tables_raise_only_exactscat_errors():
    random = Random(0)
    samples = [
        (group, (DATA_DIRECTORY / "formats" / f"table-{name}").read_text("utf-8"))
        for name, group in SAMPLE_GROUPS.items()
    ]
    samples += [case[:2] for case in EXAMPLES]
    samples += [("A5", xs.render_table(get_table("A5"), name, width=40)) for name in ("text", "markdown", "latex")]
    tokens = [*"{}[]()&|$#*/=-+.^_\\\n 0A", "\\\\", "E(", "X.1", "  ", "999999999999", "\\multicolumn", "²"]
    proved_count = 0
    for _ in range(500):
        group_text, text = random.choice(samples)
        for _ in range(random.randint(1, 3)):
            start = random.randrange(len(text))
            text = text[:start] + random.choice(tokens) + text[start + random.choice([0, 1, 2, 30]) :]
        with suppress(xs.ExactscatError):
            compare_text(group_text, text)
            proved_count += 1
    assert 0 < proved_count < 250


@pytest.mark.parametrize(
    ("heading", "prefixes", "is_correct"),
    [("2 3", ["+ 1", "+ 1", "+ 1"], True), ("d 2", ["1 +", "1 +", "1 +"], True), ("d 2", ["1 +", "1 +", "1 -"], False)],
)
def test_gap_display_may_have_another_letter_and_columns_before_the_values(heading, prefixes, is_correct, tmp_path):
    rows = [f"Y.{i + 1} {prefixes[i]}   {values}" for i, values in enumerate(["1 1 1", "1 -1 1", "2 . -1"])]
    (tmp_path / "table.txt").write_text("\n".join(["CT1", "", "       1a 2a 3a", f"    {heading}", *rows]))
    table = xs.character_table(xs.group("S3"))
    if is_correct:
        assert "indicators" in xs.compare_table(table, tmp_path / "table.txt").checked
    else:
        with pytest.raises(xs.ProofError, match="indicators"):
            xs.compare_table(table, tmp_path / "table.txt")
