"""The evidence of the decay claims, as the Coq terms `rate_proof`, `witness` and `multilayer_proof`."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from math import lcm
from typing import Any

from exactscat.checker import (
    ONE,
    ClaimRules,
    Number,
    RejectedError,
    Table,
    find_pair_orbits,
    make_rational,
    read_group,
    read_number,
    read_radical,
    sum_numbers,
)
from exactscat.coq.exclusions import format_exclusion_steps
from exactscat.coq.permutations import PermutationEncoding
from exactscat.coq.tables import TableEncoding
from exactscat.coq.terms import NumberWriter, format_integer, format_list, format_rows

#: Coq checks a semidefinite proof with classes * order² products of integers. S6 has 5,702,400.
MAX_SEMIDEFINITE_SIZE = 6_000_000
MAX_EXCLUSION_ORDER = 128
MAX_EXCLUSION_STEPS = 3_000
#: The fractional bits that a lower bound on the form has beyond those of P = QQᵀ, as in the Python checker.
_SLACK_GUARD_BITS = 64


class NotCoveredError(Exception):
    """The Coq checker has no rule for a claim. The message gives the reason."""


class DecayEncoder:
    """Translate the evidence of one certificate. Coq checks all of it."""

    def __init__(
        self, document: dict[str, Any], group: PermutationEncoding, table: TableEncoding, writer: NumberWriter
    ) -> None:
        self._document, self._group, self._table, self._writer = document, group, table, writer
        self._sizes: list[int] = document["table"]["sizes"]
        #: The maximum number of fractional bits of a rounded form so far. The enclosure of zeta needs more.
        self.rounding_bits = 0

    @cached_property
    def squared_multipliers(self) -> list[list[Number]]:
        """|γⱼ(r)|², with one row for each filter."""
        rows = self._document["kernel"]
        return [[x.coefficient.square_modulus() * x.radicand for x in map(read_radical, row)] for row in rows]

    def compute_rate(self, proof: dict[str, Any]) -> Number:
        """Return the one-step rate that `proof` is meant to prove."""
        if "bound" in proof:
            return ONE - read_number(proof["bound"])
        if not proof["support"]:
            raise RejectedError("T(S) is empty")
        set_degree = sum_numbers(self._table.degrees[index].square_modulus() for index in proof["subset"])
        passed = max(sum_numbers(row[index] for row in self.squared_multipliers[1:]) for index in proof["support"])
        return ONE - set_degree * make_rational(1, sum(self._sizes)) * (ONE - passed)

    def format_common_fraction(self, values: Sequence[Number]) -> str:
        """Return two arguments: the list of numerators, and their common denominator."""
        denominator = lcm(*(value.denominator for value in values))
        numerators = format_list(self._writer.format_multiple(value, denominator) for value in values)
        return f"{numerators}%number {format_integer(denominator)}%positive"

    def format_rate_proof(self, proof: dict[str, Any], retained: list[Number] | None = None) -> str:
        """Return a `rate_proof`. `retained` is u(r), by default that of the kernel."""
        if "subset" in proof:
            return f"(TensorSet {format_list(proof['subset'])}%num)"
        if "root" in proof:
            return self._format_sum_of_squares(proof, retained)
        if "steps" in proof:
            return self._format_exclusions(proof)
        weights = self.format_common_fraction(list(map(read_number, proof["weights"])))
        return f"(DualSolution {format_list(self._table.find_conjugates())}%num {weights})"

    def enumerate_classes(self) -> Table:
        """Return the table with its group and the class of each element."""
        table = Table(self._document["table"])
        table.proved_group = read_group(self._document["group"], table.order)
        table.find_classes()
        return table

    def _format_exclusions(self, proof: dict[str, Any]) -> str:
        order = sum(self._sizes)
        if order > MAX_EXCLUSION_ORDER or len(proof["steps"]) > MAX_EXCLUSION_STEPS or proof["bits"] > 1000:
            raise NotCoveredError(
                f"branch and bound is limited to order {MAX_EXCLUSION_ORDER}, {MAX_EXCLUSION_STEPS:,} steps "
                "and 1,000 bits"
            )
        self.rounding_bits = max(self.rounding_bits, proof["bits"])
        form = format_list(map(format_integer, proof["form"]))
        steps = format_exclusion_steps(self.enumerate_classes(), proof["form"], proof["steps"])
        return f"(Exclusions {self._group.format_elements()} {form}%coqZ {1 << proof['bits']}%positive\n     {steps})"

    def _format_sum_of_squares(self, proof: dict[str, Any], retained: list[Number] | None) -> str:
        order = sum(self._sizes)
        if len(self._sizes) * order**2 > MAX_SEMIDEFINITE_SIZE or proof["bits"] > 1000:
            raise NotCoveredError(
                f"a semidefinite proof is limited to classes * order^2 <= {MAX_SEMIDEFINITE_SIZE:,} and 1,000 bits"
            )
        table = self.enumerate_classes()
        _, pairs, labels = find_pair_orbits(table)
        if list(map(len, proof["root"])) != list(Counter(element for element, _ in pairs).values()):
            raise RejectedError("`root` does not have one entry for each orbit of pairs")
        entries = [entry for row in proof["root"] for entry in row]
        rows = format_rows((entries[label] for label in labels[element]) for element in table.representatives)
        bits = 2 * proof["bits"] + _SLACK_GUARD_BITS
        self.rounding_bits = max(self.rounding_bits, bits)
        rules = ClaimRules(table, [["0"] * table.class_count] * 2)  # Of the kernel, the form depends only on u.
        rules.u = retained or [ONE - sum_numbers(column) for column in zip(*self.squared_multipliers[1:], strict=True)]
        form = rules.compute_slack_form(read_number(proof["bound"]))
        slack = format_list(format_integer(value.to_fixed_point(bits) - 2) for value in form)
        return (
            f"(SumOfSquares {slack}%coqZ {1 << _SLACK_GUARD_BITS}%positive {format_list(proof['multipliers'])}%positive"
            f"\n     {self._group.format_elements()}\n     {rows}%coqZ {1 << proof['bits']}%positive)"
        )

    def format_witness(self, evidence: dict[str, Any]) -> str:
        if evidence["on_classes"]:
            values = dict(evidence["witness"])
            return f"(OnClasses {format_list(values.get(index, 0) for index in range(len(self._sizes)))}%num)"
        pairs = (f"({self._group.format_word(index)}%num, {value}%positive)" for index, value in evidence["witness"])
        return f"(OnElements {format_list(pairs)})"

    def format_multilayer_proof(self, evidence: dict[str, Any]) -> str:
        cells, proof = evidence["cells"], evidence["proof"]

        def format_part(part: dict[str, Any]) -> str:
            # The certificate weights the mean over a cell, and Coq weights the sum.
            pairs = zip(part["weights"], cells, strict=True)
            weights = self.format_common_fraction([read_number(x) * make_rational(1, len(cell)) for x, cell in pairs])
            phases = self.format_common_fraction(list(map(read_number, part["phases"])))
            return f"StepPart ({self._writer.format_text(part['bound'])}) {weights} {phases}"

        chains = (format_rows(map(format_part, step) for step in chain) for chain in evidence["chains"])
        rate = "None"
        if proof is not None:
            alpha = self._writer.format_number(self.compute_rate(proof))
            rate = f"(Some ({self.format_rate_proof(proof)}, ({alpha})%number))"
        return f"(MultilayerProof {self._format_types(cells)}\n     {format_list(chains)} {rate})"

    def _format_types(self, cells: list[list[int]]) -> str:
        """Return the conjugates, the cells, the type of each character, and one character with its sums by type."""
        conjugates = self._table.find_conjugates()
        cell_sums = list(zip(*map(self._table.sum_columns, cells), strict=True)) or [()] * len(conjugates)
        keys = list(zip(self._table.degrees, cell_sums, *self.squared_multipliers[1:], strict=True))
        type_indices: dict[object, int] = {}
        types = [type_indices.setdefault((keys[r], keys[s]), len(type_indices)) for r, s in enumerate(conjugates)]
        members = (
            f"({r}%num, {format_list(map(self._writer.format_number, cell_sums[r]))}%number)"
            for r in map(types.index, range(len(type_indices)))
        )
        index_lists = (format_list(x) + "%num" for x in (conjugates, map(format_list, cells), types))
        return " ".join([*index_lists, format_list(members)])
