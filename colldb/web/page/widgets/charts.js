// Bars, made of plain elements so that their text keeps its size at any width.
//
// A bar is `{ label, value, title, href }`. With a null value it is a gap.

import { h } from "../core/dom.js";
import { count, roundStep } from "../core/format.js";

const MOST_LABELS = 13;
const MOST_NARROW_LABELS = 5;

/** `share` is from -1 to 1. */
export function meter(share) {
  const style = { "--share": Math.abs(share) || 0 };
  return h(`span.meter${share < 0 ? ".negative" : ""}`, { style, "aria-hidden": "true" });
}

/** Upright bars along an axis. With `hasValues`, numbers stand on them in place of a scale. */
export function columnChart(bars, { label, hasValues = false }) {
  const most = Math.max(...bars.map((bar) => bar.value)) || 1;
  const step = roundStep(most / 4);
  const steps = Math.ceil(most / step);
  const top = hasValues ? most : steps * step;
  const every = Math.ceil(bars.length / MOST_LABELS);
  const narrowEvery = hasValues
    ? every
    : every * Math.ceil(bars.length / every / MOST_NARROW_LABELS);

  const rule = (_, i) => h("span.rule", { style: { "--share": i / steps } }, count(i * step));
  function column({ label: name, value, title, href }, i) {
    const style = { "--share": value / top };
    const about = { href, title, "aria-label": title, role: !href && title && "img" };
    return h(
      href ? "a.column" : "span.column",
      about,
      value !== null && h("span.bar", { style }, hasValues && value > 0 && h("span", count(value))),
      (i % every === 0 || value === null) &&
        h(`span.tick${i % narrowEvery && value !== null ? ".minor" : ""}`, name),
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
export function barList(bars, format = count) {
  const most = Math.max(...bars.map((bar) => bar.value));
  const line = ({ label, value, title, href }) =>
    h(
      "li",
      h("bdi", { title: label }, label),
      h(href ? "a.score" : "span", { href, title }, format(value)),
      meter(value / most),
    );
  return h("ul.bar-list", bars.map(line));
}
