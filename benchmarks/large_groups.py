"""Proved tables of large groups beside GAP's package InduceReduce, from the same permutation generators.

The time of exactscat counts the stabiliser chain, the classes, the table and its proof, with no closed form. Both sides
run on one thread, and report the minimum CPU time of up to three runs. Each table is compared with the character
degrees that InduceReduce finds and, power maps included, with the table in CTblLib.

    python benchmarks/large_groups.py [--gap COMMAND] [--timeout SECONDS] [--primitive | GROUP ...]
    python benchmarks/large_groups.py --forced

`--primitive` takes a second list from GAP's primitive groups, each on two random generators and shuffled points.
`--forced` needs no GAP. It compares this method with the class-matrix method on all groups to order 127 and on the
suite of tables.py.
"""

import argparse
import json
import resource
import shlex
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import numpy as np
from common import format_ratio, format_seconds, measure_best_time, print_table
from threadpoolctl import threadpool_limits

import exactscat as xs
from exactscat.characters.general import general_table
from exactscat.characters.lattice.table import compute_lattice_table
from exactscat.characters.table import CharacterTable
from exactscat.groups.families.catalogue import CATALOGUE_LIMIT, count_small_groups, load_small_group
from exactscat.groups.permutation import PermutationGroup
from exactscat.support.array_types import IntArray
from tables import SUITE, build_generators

GENERATOR_DIRECTORY = Path(__file__).parents[1] / "tests" / "characters" / "large_groups"
#: The file of generators or the name of each group, with its identifier in CTblLib.
LIBRARY_NAMES = {
    **{name: name for name in ("M24", "HS", "McL", "Co3", "He", "Suz", "Ru", "Co2", "Fi22")},
    "O8p2": "O8+(2)",
    "Sp8_2": "S8(2)",
    "U6_2": "U6(2)",
    "L6_2": "L6(2)",
    "L4_5": "L4(5)",
    "G2_4": "G2(4)",
    "3D4_2": "3D4(2)",
    "AGL5_2": "2^5:L5(2)",
    "WE8": "W(E8)",
    "M11wr2": "M11wr2",
    "PSL(3,11)": "L3(11)",
    "M12 wr C2": "M12wr2",
    "PSL(4,7)": "L4(7)",
}
#: The degree and order of a primitive group, by its identifier in CTblLib or another name.
PRIMITIVE_GROUPS = {
    "U4(3).D8": (112, 26_127_360),
    "U5(2).2": (165, 27_371_520),
    "Sz(32)": (1025, 32_537_600),
    "2F4(2)'.2": (1755, 35_942_400),
    "U3(11)": (1332, 70_915_680),
    "3^6:2M12": (729, 138_568_320),
    "O8-(2)": (119, 197_406_720),
    "2^8:S6(2)": (256, 371_589_120),
    "O8+(2).3": (1575, 522_547_200),
    "U4(4)": (325, 1_018_368_000),
    "3^4:GL4(3)": (81, 1_965_150_720),
    "O7(3)": (351, 4_585_351_680),
    "2^11:M24": (2048, 501_397_585_920),
    "O8-(3)": (1066, 10_151_968_619_520),
    "O10-(2)": (495, 25_015_379_558_400),
    "U5(3)": (2440, 258_190_571_520),
    "2^8:O8+(2)": (256, 44_590_694_400),
}

_GENERATOR_SCRIPT = """
SetPrintFormattingStatus("*stdout*", false);
group := OnePrimitiveGroup(NrMovedPoints, {degree}, Size, {order});;
repeat pair := [Random(group), Random(group)]; until Size(Subgroup(group, pair)) = {order};
labels := PermList(Shuffle([1 .. {degree}]));;
Print("\\n", List(pair, element -> ListPerm(element ^ labels, {degree}) - 1), "\\n");
"""
_LIBRARY_SCRIPT = """
LoadPackage("ctbllib");;
library := CharacterTable("{name}");;
if library = fail then Print("\\nnull\\n");
else Print("\\n", TransformingPermutationsCharacterTables(tbl, library) <> fail, "\\n"); fi;
"""
_PEER_SCRIPT = """
SetPrintFormattingStatus("*stdout*", false);
if LoadPackage("InduceReduce") <> true then Error("InduceReduce is not installed"); fi;
CharacterTableUnger(SymmetricGroup(5));;
times := [];;
repeat
  start := Runtime();
  table := CharacterTableUnger(Group(List({generators}, images -> PermList(images + 1))));
  Add(times, Runtime() - start);
until Length(times) = 3 or Sum(times) > 1000;
Print("\\n[", Minimum(times), ",", SortedList(List(Irr(table), character -> character[1])), "]\\n");
"""


def load_generators(name: str) -> IntArray:
    path = GENERATOR_DIRECTORY / f"{name}.txt"
    return xs.group(path.read_text() if path.exists() else name).compute_generator_images()


def run_gap(command: str, script: str, timeout_seconds: int) -> str | None:
    """Return the last line of output, or None if GAP exceeds `timeout_seconds` of CPU time."""
    result = subprocess.run(
        [*shlex.split(command), "-q", "-b", "-o", "8g", "--quitonbreak"],
        input=script,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (timeout_seconds, timeout_seconds)),
        check=False,
    )
    if result.returncode < 0:
        return None
    result.check_returncode()
    return result.stdout.splitlines()[-1]


def sample_primitive_generators(name: str, command: str, timeout_seconds: int) -> IntArray:
    degree, order = PRIMITIVE_GROUPS[name]
    output = run_gap(command, _GENERATOR_SCRIPT.format(degree=degree, order=order), timeout_seconds)
    if output is None:
        raise TimeoutError(f"GAP did not construct {name} within timeout_seconds={timeout_seconds}.")
    return np.array(json.loads(output))


def time_table(generators: IntArray) -> tuple[float, CharacterTable]:
    return measure_best_time(lambda: compute_lattice_table(PermutationGroup(generators)), 3, 1.0, time.process_time)


def compare_with_peer(names: list[str], command: str, timeout_seconds: int) -> bool:
    ratios = []
    agreements = []

    def iterate_rows() -> Iterator[tuple[object, ...]]:
        for name in names:
            if name in PRIMITIVE_GROUPS:
                generators = sample_primitive_generators(name, command, timeout_seconds)
            else:
                generators = load_generators(name)
            seconds, table = time_table(generators)
            script = xs.render_table(table, "gap") + _LIBRARY_SCRIPT.format(name=LIBRARY_NAMES.get(name, name))
            is_library_table = json.loads(run_gap(command, script, timeout_seconds) or "false")
            output = run_gap(command, _PEER_SCRIPT.format(generators=generators.tolist()), timeout_seconds)
            # GAP starts in under five seconds.
            milliseconds, degrees = json.loads(output) if output else (1000 * (timeout_seconds - 5), None)
            agreements.append(is_library_table is not False and degrees in (None, list(table.degrees)))
            ratio = milliseconds / 1000 / seconds
            if len(table) <= 120:
                ratios.append(ratio)
            prefix = "" if output else "over "
            yield (
                LIBRARY_NAMES.get(name, name),
                f"{table.group.order:.1e}",
                generators.shape[1],
                len(table),
                format_seconds(seconds),
                prefix + format_seconds(milliseconds / 1000),
                prefix + format_ratio(ratio),
                {None: "no table", True: "equal", False: "DIFFERENT"}[is_library_table],
            )

    header = ["Group", "Order", "Points", "Classes", "exactscat", "InduceReduce", "Speed-up", "CTblLib"]
    print_table(header, iterate_rows())
    if ratios:
        print(f"To 120 classes: the minimum is {min(ratios):.1f}x, and the median {median(ratios):.1f}x.")
    print(f"All comparisons agree: {all(agreements)}.")
    return all(agreements)


def compare_with_class_matrices() -> bool:
    groups = [load_small_group(n, i + 1) for n in range(1, CATALOGUE_LIMIT + 1) for i in range(count_small_groups(n))]
    groups += [PermutationGroup(build_generators(name), name=name) for name in SUITE]
    mismatches = []
    for group in groups:
        actual = compute_lattice_table(group)
        expected = general_table(group)
        if actual.pool != expected.pool or not np.array_equal(actual.index, expected.index):
            mismatches.append(group.name)
    print(f"{len(groups) - len(mismatches):,} of {len(groups):,} tables are equal.", *mismatches)
    return not mismatches


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("groups", nargs="*", default=list(LIBRARY_NAMES))
    parser.add_argument("--gap", default="gap", help="the command that starts GAP with InduceReduce on its path")
    parser.add_argument("--timeout", type=int, default=95, help="CPU seconds for each run of GAP")
    parser.add_argument("--primitive", action="store_true")
    parser.add_argument("--forced", action="store_true")
    arguments = parser.parse_args()
    with threadpool_limits(1):
        time_table(load_generators("A5"))
        if arguments.forced:
            sys.exit(0 if compare_with_class_matrices() else 1)
        names = list(PRIMITIVE_GROUPS) if arguments.primitive else arguments.groups
        sys.exit(0 if compare_with_peer(names, arguments.gap, arguments.timeout) else 1)
