"""The matplotlib figures, and the display of exactscat's objects in a notebook."""

import io
import pickle
from xml.etree import ElementTree

import numpy as np
import pytest

import exactscat as xs
from exactscat.render.plots import scattering
from exactscat.render.plots.cayley import plot_cayley
from tests.support.builders import get_table
from tests.support.teaching import MARKUP_NAMES, ParsedHtml, build_markup_named_kernel, build_named_kernel

matplotlib = pytest.importorskip("matplotlib")

KERNEL_PLOTS = (
    scattering.plot_filter_bank,
    scattering.plot_wavelets,
    scattering.plot_scattering,
    scattering.plot_energy,
    scattering.plot_tensor_set,
)


def extract_svg_texts(figure):
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        figure.savefig(image := io.BytesIO(), format="svg")
    return [node.text for node in ElementTree.fromstring(image.getvalue()).findall(".//{*}text")]


def test_figures_render_user_names_literally(tmp_path):
    kernel = build_markup_named_kernel(tmp_path)
    assert set(MARKUP_NAMES) <= set(extract_svg_texts(plot_cayley(kernel.table)))
    assert any("<img src=x>$^$" in text for text in extract_svg_texts(scattering.plot_table(kernel.table)))
    for plot in KERNEL_PLOTS:
        assert any("<u>$_$ a_b%" in (text or "") for text in extract_svg_texts(plot(kernel)))


# matplotlib 3.9 calls deprecated pyparsing names. The filter matches only that message, from those two packages.
@pytest.mark.filterwarnings(
    "error", r"ignore:'\w+' (argument is )?deprecated:DeprecationWarning:(matplotlib|pyparsing)\..*"
)
@pytest.mark.parametrize("name", ["C1", "Z6 x Z7"])
def test_figures_render_png_without_pyplot_or_warnings(name):
    kernel = build_named_kernel(name)
    for figure in (scattering.plot_table(kernel.table), *(plot(kernel) for plot in KERNEL_PLOTS)):
        assert figure._repr_png_().startswith(b"\x89PNG")


def test_plot_scattering_draws_network_outputs():
    kernel = build_named_kernel("Z6 x Z7")
    signal = np.random.default_rng(0).normal(size=(6, 7))
    signal /= np.abs(signal).max()
    network = xs.Scattering(kernel)
    drawn = {
        axes.get_xlabel().split()[0]: axes.images[0].get_array()
        for axes in scattering.plot_scattering(kernel, signal).axes
    }
    assert np.allclose(drawn["f"], signal)
    assert np.allclose(drawn["S[2,1]f"].ravel(), network(signal)[network.paths.index((2, 1))])


def test_large_group_plots_energy_bounds_and_rejects_tree():
    kernel = build_named_kernel("S12")
    assert len(scattering.plot_energy(kernel).axes[0].lines) == 4
    with pytest.raises(xs.LimitError, match="plot_energy"):
        scattering.plot_scattering(kernel)


def test_plot_tensor_set_marks_subset_and_rejects_invalid_input():
    kernel = build_named_kernel("Z12")
    marks = {
        line.get_label(): list(line.get_xdata()) for line in scattering.plot_tensor_set(kernel, [0, 1, 2]).axes[0].lines
    }
    assert (marks["in S"], marks["in T(S)"]) == ([0, 1, 2], [0, 1, 2, 10, 11])
    with pytest.raises(xs.InputError, match="empty"):
        scattering.plot_tensor_set(kernel, [])
    with pytest.raises(xs.InputError, match="amplify"):
        scattering.plot_tensor_set(xs.Kernel(get_table("Z2"), [[1, 1], [2, 2]]))


def test_notebook_html_renders_each_type_and_escapes_names(tmp_path):
    kernel = build_markup_named_kernel(tmp_path)
    cases = [
        (kernel.group, "<script>"),
        (kernel.table, "−1"),
        (kernel, "exactly Parseval"),
        (xs.verify(kernel), "37/54"),
    ]
    for subject, expected_text in cases:
        rendered = ParsedHtml(subject._repr_html_())
        assert (
            expected_text in rendered.text
            and "<img src=x>" in rendered.text
            and not {"script", "img", "u"} & set(rendered.tags)
        )


def test_report_html_lists_refuted_claims():
    text = ParsedHtml(xs.verify(xs.Kernel(get_table("Z2"), [[1, 0], [0, 0.5]]))._repr_html_()).text
    assert "refuted" in text and "A hypothesis fails" in text and "threshold" not in text
    assert "followed by a threshold" in xs.verify(build_named_kernel("S3"), threshold="soft")._repr_html_()


@pytest.mark.parametrize("name", ["S20", "Z1000 x Z1000", "Z100 x Z100"])
def test_notebook_html_truncates_large_objects(name):
    table = xs.character_table(xs.group(name))
    kernel = xs.Kernel(table, np.full((2, len(table)), 0.5j))
    assert all(
        name in rendered and len(rendered) < 5_000
        for rendered in (s._repr_html_() for s in (table.group, table, kernel))
    )


def test_display_hook_works_after_pickle_round_trip():
    kernel = pickle.loads(pickle.dumps(xs.Kernel(get_table("Z3"), np.eye(3))))
    assert "exactly Parseval" in kernel._repr_html_()
