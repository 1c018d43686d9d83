// Each corpus's revision, as last heard. When one changes, what the page shows of it is out of date.
// One that differs only after its full stop has the same text, and other codes or named subcorpora.

const known = new Map();
let listener = () => {};

const ofText = (revision) => revision.split(".")[0];

/** A service of one corpus has no name for it, so `name` is then undefined. */
export const revisionOf = (name) => known.get(name);

export function noteRevision(name, revision) {
  if (!revision) return;
  const before = known.get(name);
  known.set(name, revision);
  if (before && ofText(before) !== ofText(revision)) listener(name);
}

/** For a corpus that has been made or deleted. */
export const noteChange = (name) => listener(name);

export function onRevision(onChange) {
  listener = onChange;
}
