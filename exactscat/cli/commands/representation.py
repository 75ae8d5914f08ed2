"""`exactscat representation`: exact matrices for an irreducible character."""

import click

from exactscat.cli.options import group_argument, json_option, load_group, load_table, write_output
from exactscat.cli.outputs import resolve_format_options, select_format

_FORMATS = ("text", "json", "latex", "gap")


@click.command("representation")
@group_argument
@click.argument("character")
@click.option("--unitary", is_flag=True, help="Use an orthonormal basis, which may need square roots.")
@click.option(
    "--format",
    "format_name",
    type=click.Choice(_FORMATS, case_sensitive=False),
    help="The output format.  [default: text]",
)
@json_option
@click.option("-o", "--output", metavar="FILE", help="The output file.")
def run_representation_command(
    group_text: str, character: str, unitary: bool, format_name: str | None, as_json: bool, output: str | None
) -> None:
    """Print exact matrices for an irreducible character, such as chi3."""
    from exactscat.parsing.labels import read_character
    from exactscat.render.representations import render_representation
    from exactscat.representations.exact import compute_representation, require_representable

    format_name = select_format(output, _FORMATS, resolve_format_options(format_name, as_json))
    group = load_group(group_text)
    require_representable(group)
    table = load_table(group)
    representation = compute_representation(table, read_character(table, character), unitary=unitary)
    write_output(render_representation(representation, format_name), output)
