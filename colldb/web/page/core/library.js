// What the service allows, and the corpora that it has if it is a library.

import { route } from "./api.js";
import { noteChange, noteRevision } from "./revisions.js";

/** The answer of `/api/service`. */
export const service = {};

/** The `rows` and `notices` of `/api/corpora`, and the corpora's `names`. */
export const library = { rows: [], notices: [], names: [] };

/** Asks what there is now. A corpus that has changed is told to `onRevision`. */
export async function learnLibrary(signal) {
  if (!service.is_library) Object.assign(service, await route("service", { signal }));
  if (!service.is_library) return noteRevision(undefined, service.revision);
  const { rows, notices, revisions, unchangeable } = await route("corpora", { signal });
  const [before, names] = [library.isKnown && new Set(library.names), Object.keys(revisions)];
  Object.assign(library, { rows, notices, names, unchangeable, isKnown: true });
  if (before) before.symmetricDifference(new Set(names)).forEach(noteChange);
  for (const [name, revision] of Object.entries(revisions)) noteRevision(name, revision);
}

export const canChange = () => Boolean(service.is_library && service.allows_upload);

/** Why codes and named subcorpora cannot be kept in a corpus, or else null. */
export const whyUnchangeable = (name) =>
  service.is_library ? library.unchangeable[name] : service.unchangeable;

/** The route that does `action` to a corpus. */
export const routeOf = (name, action) =>
  `corpora/${encodeURIComponent(name)}${action ? `/${action}` : ""}`;

// Letters come with their marks, and with the joiners that Persian and Sinhala are spelt with.
const NOT_IN_NAMES = /[^\p{L}\p{M}\p{N}\u200c\u200d_-]+/gu;

export const isName = (text) => text.search(NOT_IN_NAMES) < 0 && [...text.normalize()].length <= 60;

export function asName(text) {
  const letters = [...text.normalize().replace(NOT_IN_NAMES, "-")].slice(0, 40);
  return letters.join("").replace(/^[-_]+|-+$/g, "");
}

/** A name like this text that no corpus has, whatever the case. */
export function freeName(text) {
  const stem = asName(text) || "corpus";
  let name = stem;
  for (let n = 2; isTaken(name); n++) name = `${stem}-${n}`;
  return name;
}

const folded = (name) => name.normalize().toLowerCase();

export const isTaken = (name) => library.names.some((other) => folded(other) === folded(name));
