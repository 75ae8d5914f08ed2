"""Each claim of a certificate as terms of the Coq types `claim` and `claim_evidence`."""

from collections.abc import Callable
from typing import Any, NamedTuple

from exactscat.coq.decay import DecayEncoder, NotCoveredError
from exactscat.coq.permutations import PermutationEncoding
from exactscat.coq.tables import TableEncoding
from exactscat.coq.terms import NumberWriter, format_list

Entry = dict[str, Any]

_PROPERTIES = {
    "parseval": "Parseval",
    "inversion": "Inversion",
    "energy-split": "EnergySplit",
    "nonexpansive": "Nonexpansive",
    "stability": "Stability",
    "energy": "Energy",
    "injectivity": "Injectivity",
    "equivariance": "Equivariance",
}


class EncodedClaim(NamedTuple):
    """One proposition of the theorem, and the untrusted evidence for it."""

    statement: str
    evidence: str | None = None


class ClaimEncoder:
    """Translate the claims of one certificate. Statuses and constants are copied, never derived.

    `abbreviate` takes a name, a Coq type and a term, and returns the term or the name of a definition that holds it.
    """

    default_evidence = "NoEvidence"

    def __init__(
        self,
        document: dict[str, Any],
        group: PermutationEncoding,
        table: TableEncoding,
        writer: NumberWriter,
        abbreviate: Callable[[str, str, str], str],
    ) -> None:
        self._group, self._writer, self._abbreviate = group, writer, abbreviate
        self._decay = DecayEncoder(document, group, table, writer)

    @property
    def rounding_bits(self) -> int:
        """The maximum number of fractional bits of a rounded number in the evidence encoded so far."""
        return self._decay.rounding_bits

    def encode(self, entry: Entry) -> list[EncodedClaim]:
        """Return the propositions of one claim, or raise `NotCoveredError`."""
        evidence, values = entry["evidence"], entry["values"]
        if entry["id"] in _PROPERTIES:
            claims = [
                EncodedClaim(f"{'Proved' if entry['status'] == 'proved' else 'Refuted'} {_PROPERTIES[entry['id']]}")
            ]
            if entry["id"] == "parseval":
                claims.append(EncodedClaim(self._format_claim("FrameBounds", values["A"], values["B"])))
            elif entry["id"] == "injectivity":
                claims.append(EncodedClaim(self._format_claim("LowerLipschitz", values["beta"])))
            return claims
        match entry["id"]:
            case "table":
                return []  # Every theorem states the table.
            case "lovasz":
                eigenvalues = self._abbreviate(
                    "eigenvalues", "seq number", self._format_numbers(evidence["eigenvalues"])
                )
                return [EncodedClaim(f"Lovasz {format_list(evidence['classes'])} {eigenvalues}")]
            case "decay":
                return [EncodedClaim(self._format_claim("Decay", values["alpha"], values["wmax"]))]
            case "invariance":
                return [EncodedClaim(self._format_claim("Invariance", values["alpha"], values["wmax"]))]
            case "relaxed-decay":
                statement = self._format_claim("RelaxedDecay", values["alpha"])
                return [EncodedClaim(statement, f"Rate {self._decay.format_rate_proof(evidence)}")]
            case "optimal-decay":
                statement = self._format_claim("OptimalDecay", values["alpha"], values["alpha_witness"])
                proof = self._decay.format_rate_proof(evidence["proof"])
                return [EncodedClaim(statement, f"RateAndWitness {proof} {self._decay.format_witness(evidence)}")]
            case "multilayer-decay":
                statement = self._format_multilayer_claim(entry)
                return [EncodedClaim(statement, f"Chains {self._decay.format_multilayer_proof(evidence)}")]
            case "remark-5.3":
                return [self._encode_remark(evidence, values)]
        raise NotCoveredError("the Coq checker has no rule for it")

    def _format_claim(self, constructor: str, *constants: str) -> str:
        terms = map(self._writer.format_text, constants)
        return " ".join([constructor, *(term if term.isdecimal() else f"({term})" for term in terms)])

    def _format_multilayer_claim(self, entry: Entry) -> str:
        constructor = f"MultilayerDecay {self._format_numbers(entry['evidence']['bounds'])}"
        return self._format_claim(constructor, entry["values"]["rho"], entry["values"]["constant"])

    def _format_numbers(self, texts: list[str]) -> str:
        return format_list(map(self._writer.format_text, texts)) + "%number"

    def _encode_remark(self, evidence: dict[str, Any], values: dict[str, str]) -> EncodedClaim:
        """State S, alpha(S), wmax, the layer and both sides of the inequality. The signal is a hint."""
        rate, wmax = self._decay.compute_rate(evidence), max(self._decay.squared_multipliers[0])
        alpha_term, wmax_term = map(self._writer.format_number, (rate, wmax))
        constructor = f"RefutedRemark53 {format_list(evidence['subset'])} ({alpha_term}) ({wmax_term})"
        statement = self._format_claim(f"{constructor} {evidence['layer']}", values["output"], values["bound"])
        coefficients = [scalar[0] if isinstance(scalar, list) else scalar for scalar in evidence["signal"]]
        return EncodedClaim(statement, f"Signal {self._group.format_elements()} {self._format_numbers(coefficients)}")
