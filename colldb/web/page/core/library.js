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
  const { rows, notices, revisions } = await route("corpora", { signal });
  const [before, names] = [library.isKnown && new Set(library.names), Object.keys(revisions)];
  Object.assign(library, { rows, notices, names, isKnown: true });
  if (before) before.symmetricDifference(new Set(names)).forEach(noteChange);
  for (const [name, revision] of Object.entries(revisions)) noteRevision(name, revision);
}

export const canChange = () => Boolean(service.is_library && service.allows_upload);

/** The route that does `action` to a corpus. */
export const routeOf = (name, action) =>
  `corpora/${encodeURIComponent(name)}${action ? `/${action}` : ""}`;

/** A name like this text that no corpus has, whatever the case. */
export function freeName(text) {
  const plain = text.normalize().replace(/[^\p{L}\p{N}_-]+/gu, "-");
  const stem = plain.slice(0, 40).replace(/^[-_]+|-+$/g, "") || "corpus";
  let name = stem;
  for (let n = 2; isTaken(name); n++) name = `${stem}-${n}`;
  return name;
}

export const isTaken = (name) =>
  library.names.some((other) => other.toLowerCase() === name.toLowerCase());
