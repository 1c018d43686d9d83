// The languages of a parallel corpus, and the way that their text runs.

/**
 * A parallel corpus has `all` its languages, and shows its `own`. `wanted` is the one in which to
 * read another corpus that is parallel, and a plain corpus may have that too.
 */
export const languages = { all: [], own: undefined, wanted: undefined };

export const otherLanguages = () => languages.all.filter((code) => code !== languages.own);

/** A file's code, such as pt_BR or sr@latin, as a browser takes it. */
function localeOf(code) {
  try {
    return new Intl.Locale(code.replace(/@.*/, "").replaceAll("_", "-"));
  } catch {
    return new Intl.Locale(code.match(/^[a-z]+/i)[0]);
  }
}

export const languageTag = (code) => code && String(localeOf(code));

export function languageName(code) {
  const { baseName } = localeOf(code);
  const how = { type: "language", languageDisplay: "standard", fallback: "none" };
  const [name, variant] = [new Intl.DisplayNames("en", how).of(baseName), code.split("@")[1]];
  return name && variant ? `${name} (${variant})` : (name ?? code);
}

export const languageChoices = (codes) => codes.map((code) => [code, languageName(code)]);

const RIGHT_TO_LEFT =
  /[\u0590-\u08FF\uFB1D-\uFDFF\uFE70-\uFEFC\u{10800}-\u{10FFF}\u{1E800}-\u{1EFFF}]/u;
const LEFTWARD_SCRIPTS = ["Adlm", "Arab", "Hebr", "Mand", "Nkoo", "Rohg", "Syrc", "Thaa"];

/** That of most of the letters. But Arabic runs leftward however many Latin names it holds. */
function direction(text, code) {
  const letters = text.match(/\p{L}/gu) ?? [];
  const leftward = letters.filter((letter) => RIGHT_TO_LEFT.test(letter));
  const isLeftward = code && LEFTWARD_SCRIPTS.includes(localeOf(code).maximize().script);
  return 2 * leftward.length > (isLeftward ? 0 : letters.length) ? "rtl" : "ltr";
}

/** The attributes of an element that holds this running text. */
export const writing = (text, code = languages.own) => ({
  dir: direction(text, code),
  lang: languageTag(code),
});
