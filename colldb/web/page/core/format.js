// Numbers and names, as a reader sees them.

const NAMES = {
  chi2: "Chi-squared",
  delta_p: "Delta P",
  delta_p_reverse: "Delta P, reversed",
  dice: "Dice",
  f12: "Frequency",
  fisher: "Fisher’s test",
  jaccard: "Jaccard",
  ll: "Log-likelihood",
  local_mi: "Local MI",
  log_dice: "logDice",
  log_odds: "Log odds",
  log_ratio: "Log ratio",
  lrc: "LRC",
  lrc_normal: "LRC, normal",
  mi3: "MI³",
  min_sensitivity: "Min. sensitivity",
  npmi: "NPMI",
  pmi: "PMI",
  ppmi: "PPMI",
  ppmi_alpha: "PPMI α",
  t_score: "t-score",
  z_score: "z-score",
};

function formatter(options) {
  const format = new Intl.NumberFormat("en", options);
  return (n) => (n === null || n === undefined ? "–" : format.format(n).replace("-", "−"));
}

const fixed = formatter({ minimumFractionDigits: 2, maximumFractionDigits: 2 });
const small = formatter({ maximumSignificantDigits: 2 });

export const count = formatter({ maximumFractionDigits: 2 });
export const percent = formatter({ style: "percent" });
export const score = (n) => (n && Math.abs(n) < 0.1 ? small(n) : fixed(n));
export const counted = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;
export const capitalised = (text) => text.replace(/^./u, (first) => first.toUpperCase());
/** How much of the text an attribute of regions describes. */
export const fieldSize = ({ distinct, tokens }) =>
  `${counted(distinct, "value")}, ${counted(tokens, "token")}`;
export const measureName = (name) => (Object.hasOwn(NAMES, name) ? NAMES[name] : name);
export const measureValue = (name, n) => (name === "f12" ? count(n) : score(n));

/** The least of 1, 2, 5, 10, 20, ... (or their tenths) that is at least `n`. */
export function roundStep(n) {
  const power = 10 ** Math.floor(Math.log10(n));
  return Number(([1, 2, 5, 10].find((m) => m * power >= n) * power).toPrecision(1));
}
