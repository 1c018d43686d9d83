// The codes of one attribute: those that are stored, and over them those that are on their way.

import { given, route } from "../core/api.js";
import { corpus } from "../core/corpus.js";
import { pick } from "../core/router.js";
import { add, onOutbox, owner, placeOf, waiting } from "./outbox.js";

const LINE = ["document", "position", "length", "left_context", "match", "right_context"];

/** No kept answer will do, as another tab may have stored more. */
async function allRows({ kind, attribute, ...whose }, signal) {
  const place = pick(whose, ["corpus", "lang"]);
  const options = given({ column: `${kind}.${attribute}`, ...place, page_size: corpus.max_page_rows });
  const found = [];
  for (let page = 1; page; ) {
    const answer = await route(`codes?${new URLSearchParams({ ...options, page })}`, { signal });
    found.push(...answer.rows);
    page = answer.next_page;
  }
  return found;
}

/** `all()` gives the values by place, and `unstored()` those that still wait. */
export function codesOf({ kind, attribute }, signal) {
  const whose = { ...owner(), kind, attribute };
  const isOwn = (entry) => Object.entries(whose).every(([name, value]) => entry[name] === value);
  const byPlace = (entries) => entries.filter(isOwn).map(({ line, value }) => [placeOf(line), value]);
  const unstored = () => new Map(byPlace(waiting()));
  let [read, since] = [[], new Map()];
  onOutbox((stored) => (since = new Map([...since, ...byPlace(stored)])), signal);
  return {
    async read() {
      const rows = await allRows(whose, signal);
      read = rows.map((row) => [placeOf(row), row.value]);
    },
    unstored,
    all: () => new Map([...new Map([...read, ...since, ...unstored()])].filter(([, value]) => value)),
    set: (line, value) => add({ ...whose, line: pick(line, LINE), value }),
  };
}
