// Codes a concordance's lines from the keyboard, under a bar with the values and their tally.

import { ask, changed } from "../core/api.js";
import { button, fill, h } from "../core/dom.js";
import { count, counted } from "../core/format.js";
import { current, go, here, visit } from "../core/router.js";
import { codesOf } from "./codes.js";
import { onOutbox, owner, placeOf } from "./outbox.js";
import { MOST_VALUES, chooseScheme } from "./scheme.js";

const MOST_TALLIED = 2000; // lines; past that, the tally is the corpus's
const BARE = { page: null, show: null, sentence: null, width: 0, lengths: true };
const KEYS = "↑ ↓ move · a digit codes · 0 clears · Z undoes · Enter shows more text";

// What outlasts a page of lines: the steps `done`, the current `place`, the way of a page's `turn`,
// and what was `last` shown.
let work = {};

/** A digit by its place too, as some keyboards need Shift for it. */
const keyOf = ({ code, key }) => code.match(/^Digit(\d)$/)?.[1] ?? key.toLowerCase();

/** The places of all the concordance's lines, or null if they are too many. */
async function placesOf(call, signal) {
  const options = { ...BARE, sort: null, top: MOST_TALLIED + 1 };
  const { rows, next_page } = await ask(changed(call, options), signal);
  return next_page ? null : rows.map(placeOf);
}

/** The places of the lines up to the end of a page, as they are now. */
async function placesUpTo(call, page) {
  const { rows } = await ask(changed(call, { ...BARE, top: page * call.options.top }));
  return rows.map(placeOf);
}

const anyPage = () => here({ page: null, line: null });

/** For `catchUp`. Only a subcorpus or CQL can choose lines by their codes. */
function notePage(call, page, places) {
  work.last = null;
  if (!call.options.subcorpus && !call.options.cql) return;
  const earlier = page > 1 ? placesUpTo(call, page).catch(() => null) : Promise.resolve([]);
  const upToLast = (all) => all.slice(0, all.findLastIndex((place) => places.includes(place)) + 1);
  const passed = earlier.then((all) => all && new Set([...upToLast(all), ...places]));
  work.last = { call, page, passed, address: anyPage() };
}

/** Among "uncoded" lines, later ones move up as codes are stored. The next page would skip them. */
async function catchUp(signal) {
  const { call, page, passed, address } = work.last ?? {};
  if (address !== anyPage() || Number(current().params.page) !== page + 1) return;
  const [before, now] = await Promise.all([passed, placesUpTo(call, page).catch(() => [])]);
  const at = before ? now.findIndex((place) => !before.has(place)) : -1;
  if (at < 0 || signal.aborted) return;
  Object.assign(work, { turn: null, place: now[at] });
  const to = Math.floor(at / call.options.top) + 1;
  go({ page: to > 1 ? to : null, line: null });
}

/** Gives what `linesPanel` takes: `prepare()`, and `decorate(list, answer, call)`. */
export function coder(scheme, signal) {
  const name = `${scheme.kind}.${scheme.attribute}`;
  const codes = codesOf(scheme, signal);
  const whose = JSON.stringify([owner(), name]);
  if (work.whose !== whose) work = { whose, done: [] };
  let onKey = () => false; // no key codes a line that is not on the screen yet

  function heard(event) {
    const key = keyOf(event);
    const isElsewhere = event.target.closest("input, select, textarea, dialog");
    const isModified = event.altKey || ((event.ctrlKey || event.metaKey) && key !== "z");
    const isOfAControl = key === "enter" && event.target.closest("a, button, summary");
    const isHeld = event.repeat && !key.startsWith("arrow");
    if (!(isElsewhere || isModified || isOfAControl || isHeld) && onKey(key)) event.preventDefault();
  }
  addEventListener("keydown", heard, { signal });

  function decorate(list, { rows, page, next_page: next }, call) {
    const items = [...list.children];
    const lines = rows.map((row) => ({ ...row, match: row.match.replaceAll("\uE000", "") }));
    const places = lines.map(placeOf);
    const labels = items.map((item) => item.appendChild(h("span.given.clip")));
    const values = [...new Set([...scheme.values, ...[...codes.all().values()].sort()])].slice(0, MOST_VALUES);
    const tallies = values.map(() => h("b"));
    const progress = h("span", { role: "status" });
    let [at, whole] = [0, page === 1 && !next ? places : undefined];

    function draw() {
      const [all, unstored] = [codes.all(), codes.unstored()];
      labels.forEach((label, i) => {
        const value = all.get(places[i]);
        fill(label, value && h("bdi", value));
        label.title = value ?? "";
        label.classList.toggle("is-waiting", unstored.has(places[i]));
      });
      const tallied = whole ? whole.map((place) => all.get(place)).filter(Boolean) : [...all.values()];
      values.forEach((value, i) => fill(tallies[i], count(tallied.filter((one) => one === value).length)));
      const others = tallied.filter((one) => !values.includes(one)).length;
      const of = whole ? `${count(tallied.length)} of ${counted(whole.length, "line")} coded` : `${counted(all.size, "line")} coded in the corpus`;
      fill(progress, of, others > 0 && `, ${count(others)} with other values`);
    }

    /** Past either end, the page turns. */
    function move(to, isByKey = true) {
      const turn = to < 0 ? page > 1 && page - 1 : to >= items.length && next;
      if (turn) {
        work.turn = to < 0 ? "back" : "on";
        return go({ page: turn > 1 ? turn : null, line: null });
      }
      items[at].ariaCurrent = null;
      at = Math.max(0, Math.min(to, items.length - 1));
      items[at].ariaCurrent = "true";
      work.place = places[at];
      if (!isByKey) return;
      items[at].focus({ preventScroll: true });
      items[at].scrollIntoView({ block: "nearest" });
    }

    function give(value) {
      work.done.push({ line: lines[at], before: codes.all().get(places[at]) ?? null, address: location.hash });
      codes.set(lines[at], value);
      move(value ? at + 1 : at);
    }

    function undo() {
      const last = work.done.pop();
      if (!last) return;
      codes.set(last.line, last.before);
      work.place = placeOf(last.line);
      if (places.includes(work.place)) return move(places.indexOf(work.place));
      visit(last.address);
    }

    const actions = new Map([
      ...values.map((value, i) => [String(i + 1), () => give(value)]),
      ...["0", "backspace", "delete"].map((key) => [key, () => give(null)]),
      ["z", undo],
      ["arrowdown", () => move(at + 1)],
      ["arrowup", () => move(at - 1)],
      ["enter", () => items[at].querySelector(".source").click()],
    ]);
    const keyed = (key, ...label) =>
      button(".button", actions.get(key), { "aria-keyshortcuts": key }, h("kbd", key.toUpperCase()), label);
    const change = () => chooseScheme({ coding: name, values: values.join("\n") });

    /** Once the lines are in the page. */
    function begin() {
      if (signal.aborted) return;
      const { turn, place } = work;
      const first = places.findIndex((one) => !codes.all().has(one));
      const known = places.includes(place) ? places.indexOf(place) : first;
      const isChoosing = document.activeElement.closest("input, select, dialog");
      work.turn = null;
      move({ on: 0, back: items.length - 1 }[turn] ?? Math.max(known, 0), !isChoosing);
      onKey = (key) => actions.has(key) && (actions.get(key)(), true);
    }

    list.classList.add("coded");
    items.forEach((item, i) => {
      item.tabIndex = -1;
      item.addEventListener("click", () => move(i, false));
    });
    onOutbox(draw, signal);
    draw();
    setTimeout(begin);
    if (!signal.aborted) notePage(call, page, places);
    if (!whole) placesOf(call, signal).then((all) => draw((whole = all)), () => {});
    return h(
      "div.coder",
      { role: "group", "aria-label": "Coding" },
      h(
        "div.actions",
        values.map((value, i) => keyed(String(i + 1), h("bdi.clip", value), tallies[i])),
        keyed("0", "Clear"),
        keyed("z", "Undo"),
      ),
      h(
        "p.row.fine",
        button(".link", change, { title: "Change the attribute or its values" }, name),
        progress,
        h("span.keys", KEYS),
      ),
    );
  }
  return { prepare: () => Promise.all([codes.read(), catchUp(signal)]), decorate };
}
