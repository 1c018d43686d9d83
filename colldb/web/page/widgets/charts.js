// Bars, made of plain elements so that their text keeps its size at any width.
//
// A bar is `{ label, value, title, href }`. With a null value it is a gap. It may have the `ends` of
// an interval, and `isFaint`.

import { h } from "../core/dom.js";
import { count, roundStep } from "../core/format.js";

const MOST_LABELS = 13;
const MOST_NARROW_LABELS = 5;
const USUAL_LABEL = 5; // characters
const HEADROOM = 1.6;

/** The end of the scale. An interval from very few documents may run past it. */
function largest(bars) {
  const most = Math.max(...bars.map((bar) => bar.value));
  const reached = Math.max(most, ...bars.map((bar) => (bar.ends ? bar.ends[1] : 0)));
  return Math.min(reached, HEADROOM * most) || 1;
}

function whisker(ends, top) {
  if (!ends) return null;
  const style = { "--low": ends[0] / top, "--high": Math.min(1, ends[1] / top) };
  return h(`span.whisker${ends[1] > top ? ".is-cut" : ""}`, { style });
}

/** `share` is from -1 to 1. */
export function meter(share) {
  const style = { "--share": Math.abs(share) || 0 };
  return h(`span.meter${share < 0 ? ".negative" : ""}`, { style, "aria-hidden": "true" });
}

/**
 * Upright bars along an axis. With `hasValues`, numbers stand on them in place of a scale. The scale
 * fits the bars in `all`, so that charts can share it.
 */
export function columnChart(bars, { label, hasValues = false, all = bars }) {
  const most = largest(all);
  const step = roundStep(most / 4);
  const steps = Math.ceil(most / step);
  const top = hasValues ? most : steps * step;
  const length = Math.max(USUAL_LABEL, ...bars.map((bar) => String(bar.label).length));
  const room = (labels) => Math.max(1, Math.round((labels * USUAL_LABEL) / length));
  const every = Math.ceil(bars.length / room(MOST_LABELS));
  const narrowEvery = hasValues
    ? every
    : every * Math.ceil(bars.length / every / room(MOST_NARROW_LABELS));
  // A long label needs room on its right too, so the last few bars go without.
  const isLabelled = (i, each) =>
    i % each === 0 && (length === USUAL_LABEL || i + each / 2 <= bars.length - 0.5);

  const rule = (_, i) => h("span.rule", { style: { "--share": i / steps } }, count(i * step));
  function column({ label: name, value, ends, isFaint, title, href }, i) {
    const style = { "--share": value / top };
    const about = { href, title, "aria-label": title, role: !href && title && "img" };
    return h(
      `${href ? "a" : "span"}.column${isFaint ? ".is-faint" : ""}`,
      about,
      value !== null && h("span.bar", { style }, hasValues && value > 0 && h("span", count(value))),
      whisker(ends, top),
      (isLabelled(i, every) || value === null) &&
        h(`span.tick${!isLabelled(i, narrowEvery) && value !== null ? ".minor" : ""}`, name),
    );
  }
  return h(
    `div.column-chart${hasValues ? "" : ".scaled"}`,
    { role: "group", "aria-label": label },
    !hasValues && h("div", { "aria-hidden": "true" }, Array.from({ length: steps + 1 }, rule)),
    bars.map(column),
  );
}

/** A bar a line, for names that have no order. */
export function barList(bars, format = count, all = bars) {
  const most = largest(all);
  const line = ({ label, value, ends, isFaint, title, href }) =>
    h(
      isFaint ? "li.is-faint" : "li",
      h("bdi.clip", { title: label }, label),
      h(href ? "a.score" : "span", { href, title }, format(value)),
      h("span.track", meter(value / most), whisker(ends, most)),
    );
  return h("ul.bar-list", bars.map(line));
}
