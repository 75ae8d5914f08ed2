"""The claims of a certificate with a space or with boxes of kernels, as terms for `certified_family`."""

from collections.abc import Callable
from typing import Any

from exactscat.checker import ONE, Number, Space, make_rational, read_indices, read_number
from exactscat.coq.claims import ClaimEncoder, EncodedClaim, Entry
from exactscat.coq.permutations import PermutationEncoding
from exactscat.coq.tables import TableEncoding
from exactscat.coq.terms import NumberWriter, format_list


class FamilyEncoder(ClaimEncoder):
    """A `ClaimEncoder` whose evidence has the Coq type `family_evidence`. It needs a space or boxes."""

    default_evidence = "NoFamilyEvidence"

    def __init__(
        self,
        document: dict[str, Any],
        group: PermutationEncoding,
        table: TableEncoding,
        writer: NumberWriter,
        abbreviate: Callable[[str, str, str], str],
    ) -> None:
        super().__init__(document, group, table, writer, abbreviate)
        self._document, self._table = document, table
        self._boxes: list[dict[str, list[str]]] = [] if "space" in document else document["kernel"]["boxes"]
        if self._boxes:
            # A chain is stated for the kernel with one wavelet at the minimum lower bound of each character.
            columns = zip(*(map(read_number, box["lower"]) for box in self._boxes), strict=True)
            corner: list[Number] = list(map(min, columns))
            self._decay.squared_multipliers = [corner, [ONE - power for power in corner]]

    def format_family(self) -> str:
        """Return two arguments of the theorem: the generators of the stabilizer, and the kernel sets."""
        if not self._boxes:
            return f"{self._format_words(self._document['space']['stabilizer'])}\n  [:: StatedKernel]"
        boxes = (f"Box {self._format_numbers(x['lower'])} {self._format_numbers(x['upper'])}" for x in self._boxes)
        return "[::]\n  " + self._abbreviate("boxes", "seq kernel_set", format_list(boxes, ";\n      "))

    def format_characters(self) -> str:
        """Return the indices of the characters that occur on the space."""
        indices = range(len(self._table.degrees)) if self._boxes else self._document["space"]["characters"]
        return format_list(indices) + "%num"

    def encode(self, entry: Entry) -> list[EncodedClaim]:
        evidence, values = entry["evidence"], entry["values"]
        match entry["id"]:
            case "relaxed-decay" | "relaxed-decay-on-boxes":
                proofs = evidence.get("proofs") or [evidence] * max(len(self._boxes), 1)
                hint = f"Rates {self._format_rates(proofs)}"
                return [EncodedClaim(self._format_claim("RelaxedDecay", values["alpha"]), hint)]
            case "optimal-decay-on-boxes":
                rates = self._format_rates(evidence["proofs"])
                hint = f"RatesAndWitness {rates} {evidence['box']} {self._decay.format_witness(evidence)}"
            case "optimal-decay-on-space":
                hint = self._format_space_dual(evidence)
            case "multilayer-decay":
                corner = format_list(map(self._writer.format_number, self._decay.squared_multipliers[0]))
                hint = f"CornerChains {corner}%number {self._decay.format_multilayer_proof(evidence)}"
                return [EncodedClaim(self._format_multilayer_claim(entry), hint)]
            case _:
                return super().encode(entry)
        return [EncodedClaim(self._format_claim("OptimalDecay", values["alpha"], values["alpha_witness"]), hint)]

    def _format_rates(self, proofs: list[dict[str, Any]]) -> str:
        if not self._boxes:
            return format_list(map(self._decay.format_rate_proof, proofs))
        corners = (list(map(read_number, box["lower"])) for box in self._boxes)
        return format_list(map(self._decay.format_rate_proof, proofs, corners))

    def _format_words(self, elements: list[int]) -> str:
        return format_list(map(self._group.format_word, elements)) + "%num"

    def _format_space_dual(self, evidence: dict[str, Any]) -> str:
        table = self._decay.enumerate_classes()
        space = Space(table, self._document["space"])
        space.prove_space()
        # The certificate weights the mean over a class, and Coq weights each element.
        pairs = zip(evidence["weights"], table.sizes, strict=True)
        weights = self._decay.format_common_fraction([read_number(x) * make_rational(1, size) for x, size in pairs])
        cosets = [space.representatives[x] for x in read_indices(evidence["cosets"], len(space.representatives))]
        return (
            f"SpaceDual {format_list(table.conjugates)}%num {self._format_words(space.representatives)}\n"
            f"     {weights} {self._format_words(cosets)}"
        )
