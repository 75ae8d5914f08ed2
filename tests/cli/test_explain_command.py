"""`exactscat explain`, and the page as a document."""

import re

import pytest

import exactscat as xs
from exactscat.render.html.kernel_choices import list_kernel_choices
from exactscat.render.html.markup import typeset_formulas
from exactscat.render.html.page import explain
from tests.support.builders import get_table, run_command
from tests.support.teaching import ParsedHtml, build_markup_named_kernel, build_named_kernel


def run_explain(*arguments):
    return run_command("explain", *arguments)


def test_page_has_ordered_sections_and_no_external_resources(tmp_path):
    assert run_explain("S4", "-o", tmp_path / "page.html").exit_code == 0
    page = (tmp_path / "page.html").read_text("utf-8")
    story = ["table", "cayley", "bank", "wavelets", "tree", "energy", "sets", "verdicts"]
    assert re.findall(r'<section id="(\w+)"', page) == story
    anchors = {f"#{name}" for name in re.findall(r' id="([^"]*)"', page)}
    links = set(re.findall(r'(?:href|src)="([^"]*)"', page))
    assert links - anchors == {"data:,"}
    assert links >= {f"#{name}" for name in story}
    assert page == explain(build_named_kernel("S4", "smooth"))


def test_kernel_and_a_signal_come_from_files(tmp_path):
    (tmp_path / "k.csv").write_text("1,3/5,0.8i\n0,4/5,1/2\n")
    (tmp_path / "f.csv").write_text("1,-2,3,0,5,-1\n")
    assert (
        run_explain(
            "S3", "--kernel", tmp_path / "k.csv", "--signal", tmp_path / "f.csv", "-o", tmp_path / "p.html"
        ).exit_code
        == 0
    )
    text = ParsedHtml((tmp_path / "p.html").read_text("utf-8")).text.replace("\N{NO-BREAK SPACE}", " ")
    assert "The stacks run from 89/100 = 0.89 to 1" in text and "your signal" in text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["S20", "--signal", "delta"], "limit"),
        (["Z128 x Z128"], "limited"),
        (["S3", "--signal", "nothing"], "named signal"),
        (["S3", "--signal", "batch.csv"], "shape"),
        (["S3", "--kernel", "huge.csv"], "Scale it down"),
    ],
)
def test_error_states_cause_and_preserves_existing_page(arguments, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "batch.csv").write_text("1,2,3,4,5,6\n" * 4)
    (tmp_path / "huge.csv").write_text("1,1,1\n1e200,0,0\n")
    (tmp_path / "page.html").write_text("old")
    result = run_explain(*arguments, "-o", "page.html")
    assert (result.exit_code, (tmp_path / "page.html").read_text()) == (2, "old") and cause in result.output


def test_page_for_non_enumerable_group_is_small_and_states_assumptions():
    page = explain(build_named_kernel("S20"))
    text = ParsedHtml(page).text
    assert len(page.encode()) < 300_000 and "none was run" in text and "every verdict here trusts" in text


def test_signals_too_long_to_draw_still_give_energies():
    page = explain(build_named_kernel("S8"))
    assert "too many values to draw" in page and "The dots are" in page and 'id="element"' not in page


@pytest.mark.parametrize("name", ["C1", "Z2", "Q8", "A5"])
def test_counterexample_kernels_violate_every_hypothesis(name):
    first, *others = list_kernel_choices(build_named_kernel(name))
    assert first.refuted == [] and all(choice.refuted for choice in others)
    broken = {claim for choice in others for claim in choice.refuted}
    assert broken >= ({"injectivity", "energy"} if name == "C1" else {"injectivity", "energy", "parseval"})


def test_failing_kernel_is_shown_once_beside_valid_kernel():
    names = [choice.report.kernel.name for choice in list_kernel_choices(build_named_kernel("S3", "bandlimited"))]
    assert names == ["bandlimited", "smooth", "smooth-bandlimited", "swapped", "leaky"]


def test_names_are_escaped_in_html(tmp_path):
    page = ParsedHtml(explain(build_markup_named_kernel(tmp_path)))
    assert page.tags.count("script") == 2 and not {"img", "u"} & set(page.tags)
    assert all(name in page.text for name in ("<img src=x>$^$", "<u>$_$ a_b%", "<script>"))


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("alpha = 1 - ~1.5e-30 < 1", "α = 1 − ≈1.5×10<sup>−30</sup> &lt; 1"),
        ("f = chi12 and f' = -f", "f = χ<sub>12</sub> and f′ = −f"),
        ("the low-pass, --complete, 2-E(7)^3", "the low-pass, --complete, 2−ζ<sub>7</sub><sup>3</sup>"),
        ("sum_(j>=1) |gamma_j|^2", "Σ<sub>j≥1</sub> |γ<sub>j</sub>|<sup>2</sup>"),
        ("1-sqrt(5)", "1−√5"),
    ],
)
def test_typesetting(text, html):
    assert typeset_formulas(text).replace("\N{NO-BREAK SPACE}", " ") == html


def test_explain_rejects_non_kernel_argument():
    with pytest.raises(xs.InputError, match="must be a Kernel"):
        explain(get_table("S3"))
