"""Normalization of Unicode, LaTeX and interactive transcripts to plain ASCII notation."""

import re
import unicodedata
from collections.abc import Iterable
from textwrap import dedent

_SUPERSCRIPTS = re.compile("[⁺⁻]?[⁰¹²³⁴-⁹]+")
_SUBSCRIPTS = re.compile("[₀-₉]+|ₕ")
_SYMBOLS = str.maketrans(
    {
        **dict.fromkeys("−‐‑‒–—", "-"),
        **dict.fromkeys("·⋅∗", "*"),
        **dict.fromkeys("×✕⨯⊕", " x "),
        **dict.fromkeys("⁄∕÷", "/"),
        **dict.fromkeys("‘’", "'"),
        **dict.fromkeys("“”", '"'),
        **dict.fromkeys("⟨〈", "<"),
        **dict.fromkeys("⟩〉", ">"),
        **dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", ""),
        "⋊": ":",
        "≀": " wr ",
        "∣": "|",
        "√": " sqrt ",
        "π": " pi ",
        "ζ": " zeta",
        "χ": "chi",
    }
)
_COMMANDS = {
    "times": " x ",
    "oplus": " x ",
    "rtimes": ":",
    "wr": " wr ",
    "cdot": "*",
    "ast": "*",
    "mid": "|",
    "langle": "<",
    "rangle": ">",
    "pi": " pi ",
    "zeta": " zeta",
    "chi": "chi",
    "bmod": " mod ",
    "pmod": " mod ",
    "exp": " exp",
    "cos": " cos",
    "sin": " sin",
    "left": "",
    "right": "",
    "dots": "...",
    "ldots": "...",
    "cdots": "...",
    "rm": "",
    "quad": " ",
}
_FONT = re.compile(
    r"\\(?:operatorname|math[a-z]{2,4}|text[a-z]{0,2}|Bbb)\s*(?:\{([^{}]*)\}|([A-Za-z]))|\{\\(?:rm|bf) (\w+)\}"
)
_BRACED_SCRIPT = re.compile(r"(?<=[_^])\{\s*(-?\d+|[A-Za-z*])\s*\}")
_ARGUMENT = r"\{((?:[^{}]|\{[^{}]*\})*)\}"

_PROMPT = re.compile(r"[ \t]*(?:gap>|brk>|sage:|julia>|>>>|\.\.\.\.:|\.\.\.|In ?\[\d+\]:|>(?= +\S))")
_BINDING = re.compile(r"\s*(?!Order\b)\w+ ?:?=")
_IGNORED_TEXT = re.compile(r"```.*|#.*|(?<!:)//.*|^[ \t]*(?:from \S+ )?import .*", re.MULTILINE)


def normalize_text(text: str) -> str:
    r"""Rewrite Unicode and LaTeX mathematics in ASCII.

    >>> normalize_text("C₂³"), normalize_text(r"\operatorname{Aff}(\mathbb{F}_{7})")
    ('C_2^3', 'Aff(F_7)')
    """
    if not text.isascii():
        # NFKC would turn 2³ into 23 and 1½ into 11/2, so these are marked first.
        text = _SUPERSCRIPTS.sub(r"^\g<0>", _SUBSCRIPTS.sub(r"_\g<0>", text))
        text = unicodedata.normalize("NFKC", re.sub("[¼-¾⅐-⅞]", r" \g<0>", text))
        text = text.translate(_SYMBOLS)
    text = text.replace("$", "")
    if "\\" in text:
        text = re.sub(r"(\\[A-Za-z]++)(?=\\)", r"\1 ", text).replace("~", " ")
        text = _FONT.sub(lambda match: match[1] or match[2] or match[3] or "", text)
        text = re.sub(rf"\\[dt]?frac{_ARGUMENT}{_ARGUMENT}", r"((\1)/(\2))", text)
        text = re.sub(rf"\\sqrt{_ARGUMENT}", r" sqrt(\1)", text)
        text = re.sub(r"(?<!\\)\\([A-Za-z]+)", lambda match: _COMMANDS.get(match[1], match[1]), text)
        text = re.sub(r"(?<!\\)\\[][(),;:! ]", " ", text).replace("\\{", "{").replace("\\}", "}")
    return (_BRACED_SCRIPT.sub(r"\1", text) if "{" in text else text).strip()


def normalize_chemical_symbol(text: str) -> str:
    r"""Return a Schoenflies symbol or a Mulliken label in the form of the printed tables.

    >>> [normalize_chemical_symbol(text) for text in ("A″₁", r"3\sigma_{v}", "¹E_g", "12C₅²")]
    ["A1''", '3σv', '1Eg', '12C5^2']
    """
    text = re.sub(r"[\s_{}]", "", normalize_text(text)).removeprefix("'").removeprefix("^")
    text = re.sub(r"\^?(?:′|prime|')", "'", text).replace('"', "''").replace("sigma", "σ")
    return re.sub(r"(?<=[A-Za-z])('{1,2})(\d+)$", r"\2\1", text)


def format_matrix(rows: Iterable[Iterable[str]]) -> str:
    """Return a matrix as a list of rows, the notation that the group readers parse.

    >>> format_matrix([["0", "-1"], ["1", "0"]])
    '[[0,-1],[1,0]]'
    """
    return "[[" + "],[".join(map(",".join, rows)) + "]]"


def strip_prompts(text: str) -> str:
    """Remove prompts, output lines, comments and code fences, and join the lines that GAP broke with a backslash.

    >>> strip_prompts("gap> G := Group((1,2));  # the smallest\\nGroup([ (1,2) ])")
    'G := Group((1,2));'
    """
    text = re.sub(r"\\[ \t]*\n", "", "\n".join(text.splitlines()))
    commands: list[str] = []
    output_lines: list[str] = []
    has_prompt = False
    depth = 0
    for line in _IGNORED_TEXT.sub("", text).splitlines():
        if prompt := _PROMPT.match(line):
            commands.append(line[prompt.end() :])
            has_prompt = True
            output_lines = []
        elif has_prompt and not depth and not commands[-1].rstrip().endswith((",", "=")) and not _BINDING.match(line):
            output_lines.append(line)
            continue
        else:
            commands.append(line)
        depth += sum(map(commands[-1].count, "([<")) - sum(map(commands[-1].count, ")]>"))
    is_generator_query = output_lines and "Generat" in commands[-1]
    return dedent("\n".join(output_lines if is_generator_query else commands)).strip().strip("`")


def quote_text(text: str, width: int = 40) -> str:
    """Quote `text` for a message: truncated to `width`, on one line, with control characters escaped."""
    text = " ".join(text.split())
    return repr(text if len(text) <= width else text[: width - 3] + "...")


def find_nearest_word(word: str, candidates: Iterable[str]) -> str | None:
    """Return the entry of `candidates` that is closest to the misspelled `word`, or None.

    >>> find_nearest_word("PLS", ["PSU", "PSL"]), find_nearest_word("Symetric", ["Symmetric"])
    ('PSL', 'Symmetric')
    >>> find_nearest_word("Weyl", ["PSL"]) is None
    True
    """
    from difflib import get_close_matches

    by_lower_case = {name.lower(): name for name in candidates}
    word = word.lower()[:60]
    anagrams = [name for name in by_lower_case if sorted(name) == sorted(word)]
    nearest = anagrams or get_close_matches(word, by_lower_case, n=1, cutoff=0.75)
    return by_lower_case[nearest[0]] if nearest else None
