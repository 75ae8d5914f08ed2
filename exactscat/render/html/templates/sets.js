// T(S) and β(S) for the selected set S. A ratio is [numerator, denominator, isExact], with BigInt terms.

const picker = data.picker;
const selectableIndices = new Map(picker.selectable.map((character, index) => [character, index]));
const listMembers = (flags) => [...Array(picker.count).keys()].filter((r) => (flags[r >> 3] >> (r & 7)) & 1);
const formatCharacterName = (r) => "χ" + [...String(r)].map((digit) => "₀₁₂₃₄₅₆₇₈₉"[digit]).join("");

function computeSupport(subset) {
  const flags = new Uint8Array(Math.ceil(picker.count / 8));
  for (const s of subset) {
    if (picker.pairs) {
      const row = selectableIndices.get(s);
      for (const column of subset.map((r) => selectableIndices.get(r)).filter((index) => index <= row)) {
        decodeBase64(picker.pairs[(row * (row + 1)) / 2 + column]).forEach((byte, index) => (flags[index] |= byte));
      }
    } else {
      const quotients = multiplyOnRight(data.group.inverses[s]);
      for (const r of subset) flags[quotients[r] >> 3] |= 1 << (quotients[r] & 7);
    }
  }
  return listMembers(flags);
}

function buildSet(characters) {
  const subset = characters.filter((r) => selectableIndices.has(r)).sort((r, s) => r - s);
  const weight = subset.reduce((total, r) => total + BigInt(picker.squares[selectableIndices.get(r)]), 0n);
  return { subset, support: computeSupport(subset), weight };
}

function decodeSet({ subset, support, weight }) {
  return { subset: listMembers(decodeBase64(subset)), support: listMembers(decodeBase64(support)), weight: BigInt(weight) };
}

const parseRatio = ([numerator, denominator, exact]) => [BigInt(numerator), BigInt(denominator), exact];
const multiplyRatios = ([a, b, first], [c, d, second]) => [a * c, b * d, first && second];

function formatFraction([numerator, denominator]) {
  let [a, b] = [numerator, denominator];
  while (b) [a, b] = [b, a % b];
  return denominator === a ? `${numerator / a}` : `${numerator / a}/${denominator / a}`;
}

// Returns `length` significant digits, even of a ratio that underflows a float.
function formatDecimal([numerator, denominator], length = 6) {
  if (!numerator) return "0";
  const shift = Math.max(0, String(denominator).length - String(numerator).length) + 18;
  const [digits, power] = Number((numerator * 10n ** BigInt(shift)) / denominator).toExponential(length - 1).split("e");
  const exponent = Number(power) - shift;
  if (exponent > -5) return String(Number(`${digits}e${exponent}`));
  return `${Number(digits)}×10⁻${[...String(-exponent)].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit]).join("")}`;
}

// Returns the parts of the text: the fraction, if it is exact and short, and the decimal, unless the fraction is an integer.
function formatRatio(value, decimal = formatDecimal(value)) {
  const fraction = value[2] || !value[0] ? formatFraction(value) : "";
  if (!fraction || fraction.length > 11) return [`≈ ${decimal}`];
  if (!fraction.includes("/")) return [fraction];
  const decimalDigitCount = /^\d+\.(\d+)$/.exec(decimal)?.[1].length;
  const isExact = decimalDigitCount && (value[0] * 10n ** BigInt(decimalDigitCount)) % value[1] === 0n;
  return [fraction, `${isExact ? "=" : "≈"} ${decimal}`];
}

function formatAlpha(beta) {
  if (!beta[0]) return ["α(S) = 1,", "which says nothing"];
  const alpha = [beta[1] - beta[0], beta[1], beta[2]];
  const [first, ...rest] = formatRatio(alpha, 1000n * beta[0] < beta[1] ? `1 − ${formatDecimal(beta)}` : formatDecimal(alpha));
  return [`α(S) ${first.startsWith("≈") ? "" : "= "}${first}`, ...rest];
}

function formatSet(characters) {
  if (characters.length === picker.count && picker.count > 8) return `all ${picker.count} characters`;
  const names = characters.slice(0, 8).map(formatCharacterName).join(", ");
  return characters.length > 8 ? `{${names}, …}, ${characters.length} in all` : `{${names}}`;
}
