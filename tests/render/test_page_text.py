"""The page defines its terms before it uses them, and explains each verdict with the verdict's own numbers."""

import re
from functools import cache

import numpy as np
import pytest

import exactscat as xs
from exactscat.cayley.connection import build_connection_set
from exactscat.render.html.character_table import build_printed_table
from exactscat.render.pictures.edges import sample_curves
from exactscat.render.pictures.layouts import build_cayley_layout
from tests.support.builders import get_table, run_command
from tests.support.teaching import ParsedHtml, build_named_kernel


@cache
def render_page(group_name, kernel_name="smooth"):
    return xs.explain(build_named_kernel(group_name, kernel_name))


def extract_text(html):
    return " ".join(ParsedHtml(html).text.split())


def extract_card(html, claim):
    return extract_text(re.search(rf'<li[^>]*id="claim-0-{claim}".*?</li>', html, re.DOTALL)[0])


def test_each_term_is_defined_no_later_than_the_step_that_first_uses_it():
    steps = render_page("A5").split("<section")[1:]
    terms = ["signal", "energy", "conjugacy class", "irreducible character", "block", "degree", "Laplacian"]
    terms += ["eigenvalue", "kernel", "low-pass", "wavelet", "Parseval condition", "admissible", "bandlimited"]
    terms += ["convolution", "modulus", "layer", "output", "translat", "best S", "refuted", "injective"]
    for term in terms:
        first_step = next(step for step in steps if term.lower() in extract_text("<section" + step).lower())
        assert f"<dfn>{term.lower()}" in re.sub(r"\s+", " ", first_step).lower(), term


@pytest.mark.parametrize("group_name", ["A5", "Q8", "C1"])
def test_page_has_no_undefined_jargon_or_raw_formula(group_name):
    text = extract_text(render_page(group_name))
    jargon = r"\(27\)|\(36\)|[Ii]ndicator|centraliser|dual |frame|defect|normalize|exp\(|\^|\*|\bchi|gamma|\b1 rows|Z1"
    assert re.findall(jargon, text) == []
    assert "Arias, Davide Barbieri and Eugenio Hernández" in text and "arXiv:2505.20950" in text
    assert ("each line an edge" in text) == (group_name == "Q8")


@pytest.mark.parametrize("group_name", ["A5", "Aff(13)", "PSL(2,7)", "Z8"])
def test_printed_table_with_its_definitions_equals_the_table(group_name):
    printed = build_printed_table(get_table(group_name))
    decimals = {}
    for definition in map(extract_text, printed.definitions):
        decimals[definition.split()[0]] = complex(definition.split("≈ ")[1].replace("−", "-").replace("i", "j"))

    def parse_cell(cell):
        if cell.startswith("−"):
            return -parse_cell(cell[1:])
        if root := re.fullmatch(r"ζ<sub>(\d+)</sub>(?:<sup>(\d+)</sup>)?", cell):
            return np.exp(2j * np.pi * int(root[2] or 1) / int(root[1]))
        return decimals.get(extract_text(cell)) or complex(cell.replace("i", "j"))

    body = printed.grid.split("<tbody>")[1].split("</tbody>")[0]
    actual = [parse_cell(cell) for cell in re.findall(r"<td>(.*?)</td>", body)]
    assert np.allclose(actual, get_table(group_name).to_numpy().ravel(), atol=1e-5)


def test_injectivity_card_names_two_signals_with_equal_outputs():
    card = extract_card(render_page("S3", "bandlimited"), "injectivity")
    assert "gain on χ₂ is 0. Take f = χ₂ and f′ = −χ₂" in card
    table = get_table("S3")
    signal = table.to_numpy()[2, table.group.class_of]
    network = xs.Scattering(build_named_kernel("S3", "bandlimited"))
    assert np.allclose(network(signal), network(-signal))


def test_page_notes_only_kernels_that_are_not_ranked_by_eigenvalue():
    note = "Its gains do not follow the eigenvalues."
    assert note in render_page("S3", "bandlimited") and note not in render_page("Q8")


def test_page_names_connection_set_rate_methods_and_energy_loss():
    html = render_page("A5", "leaky")
    text = extract_text(html)
    report = xs.verify(build_named_kernel("A5", "leaky"), sample=False)
    assert "N has 12 elements: the class 5A." in text and "this kernel loses energy" in text
    assert "excluded-supports" in report["optimal-decay"].lemmas and "optimisation: branch and bound" in text
    assert f"{float(report['optimal-decay'].values['alpha']):.6g}" in extract_card(html, "optimal-decay")
    assert f"many layers ρ ≈ {float(report['multilayer-decay'].values['rho']):.6g}" in text
    assert "α = 4/9 ≈ 0.444444" in text


@pytest.mark.parametrize(
    ("rows", "claim", "expected"),
    [
        ([[2, 1, 1], [0, 1, 1]], "stability", "The stack of χ₀ exceeds 1. For f = χ₀ and f′ = 0"),
        ([[1, 0, 0], [0, 2, 0]], "decay", "more than all the energy of f = χ₁"),
        ([[1, 0, 0], [0, 2, 0]], "relaxed-decay", "increase the energy of χ₁"),
        ([[1, 0, 0], [0, 1, 0]], "energy", "The stack of χ₂ is below 1"),
        ([[0, 1, 1], [1, 0, 0]], "energy", "all its outputs are 0"),
    ],
)
def test_cards_explain_kernels_that_violate_a_hypothesis(rows, claim, expected):
    assert expected in extract_card(xs.explain(xs.Kernel(get_table("S3"), rows)), claim)


@pytest.mark.parametrize(("kernel_name", "claim"), [("swapped", "energy"), ("leaky", "parseval")])
def test_commands_accept_the_counterexample_kernels(kernel_name, claim, tmp_path):
    assert run_command("explain", "S3", "--kernel", kernel_name, "-o", tmp_path / "page.html").exit_code == 0
    assert "Refuted." in extract_card((tmp_path / "page.html").read_text("utf-8"), claim)
    assert run_command("verify", "S3", "--kernel", kernel_name, "--claim", claim).exit_code == 1


@pytest.mark.parametrize("group_name", ["Aff(13)", "Aff(23)", "A5", "S6", "M11", "D6", "A4", "S4"])
def test_no_edge_passes_behind_a_third_vertex(group_name):
    layout = build_cayley_layout(build_connection_set(get_table(group_name)))
    discs = layout.outlines if len(layout.outlines) else layout.dots
    distances = np.linalg.norm(sample_curves(layout.edges)[:, :, None] - discs[:, :2], axis=-1)
    assert (distances.min(axis=1) < discs[:, 2]).sum(axis=1).tolist() == [2] * len(layout.edges)
