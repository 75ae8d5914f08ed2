"""A refusal that needs only the group comes before its table, and no option is dropped silently."""

import shlex

import pytest

from exactscat.characters.table import CharacterTable
from tests.support.builders import run_command


@pytest.fixture(autouse=True)
def enter_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("table S30 --symmetric-power 2", "limited to 2,000"),
        ("table S30 --induce '(1,2)'", "limited to 2,000"),
        ("table S20 --restrict '(1,26)'", "not an element"),
        ("table S25 --format csv --title x", "does not apply"),
        ("table S4 --restrict '(1,2)' --labels labels.csv", "--labels"),
        ("table S4 --restrict '(1,2)' --restrict '(3,4)'", "takes one value"),
        ("table S4 -o .", "is a directory"),
        ("table S4 -o missing/t.tex", "directory does not exist"),
        ("table S3 S4 -o existing", "is a file"),
        ("representation S28 1", "limited to order"),
        ("representation S4 1 -o missing/r.json", "directory does not exist"),
        ("scatter S25", "enumeration is required"),
        ("scatter S30 --space top-3", "8,192 points"),
        ("scatter S8 --cosets '(1,9)'", "not an element"),
        ("scatter S4 -o missing/s.npy", "directory does not exist"),
        ("verify S30 --space top-3", "8,192 points"),
        ("verify S4 --space points --space pairs", "takes one value"),
        ("verify S4 --kernel diffusion --parameter t=1 --parameter t=2", "takes one value"),
        ("verify S25 --signal missing.csv", "neither a file nor a named signal"),
        ("verify S4 -o missing/c.json", "directory does not exist"),
        ("design S4 -o missing/k.csv", "directory does not exist"),
        ("explain S4 -o missing/p.html", "directory does not exist"),
        ("cayley S4 --plot missing/p.png", "directory does not exist"),
    ],
)
def test_refusal_precedes_table(command, message, tmp_path, monkeypatch):
    (tmp_path / "existing").touch()
    monkeypatch.setattr(CharacterTable, "__init__", lambda *_, **__: pytest.fail("The table was computed."))
    assert message in run_command(*shlex.split(command), expected_code=2).output


@pytest.mark.parametrize(("command", "option"), [("design", "--stopband"), ("table", "--rows")])
def test_repeated_list_option_accumulates(command, option):
    expected = run_command(command, "S4", option, "chi3,chi4", expected_code=0).output
    assert run_command(command, "S4", option, "chi3", option, "chi4").output == expected


@pytest.mark.parametrize("command", ["table S3", "verify S3", "representation S3 1"])
def test_json_flag_conflicts_with_another_format(command):
    assert "conflicts" in run_command(*command.split(), "--json", "--format", "latex", expected_code=2).output
