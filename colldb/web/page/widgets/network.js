// A network of collocates that grows by clicking. Words are buttons, laid over a drawing of links.

import { button, corpusText, fill, h, setStyle, svg } from "../core/dom.js";
import { measureName, measureValue } from "../core/format.js";
import { escaped, itemsOf, unescaped } from "../core/items.js";
import { current, record } from "../core/router.js";
import { evidenceLink } from "../evidence/address.js";
import { place } from "./forces.js";
import { reworded } from "./messages.js";

const GUIDE = "Click a word to add its own collocates, or a line for its evidence.";
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** `grown` gives each opened word's rows. Those that the root does not lead to are left out. */
function graphOf(root, rootRows, grown, by) {
  const [nodes, links] = [new Map([[root, { word: root }]]), []];
  for (const from of nodes.values()) {
    const rows = from.parent ? (grown.get(from.word) ?? []) : rootRows;
    rows.forEach((row, rank) => {
      const word = row.collocate;
      if (!nodes.has(word)) nodes.set(word, { word, parent: from });
      const to = nodes.get(word);
      if (to === from || links.some((link) => link.from === to && link.to === from)) return;
      links.push({ from, to, row, score: row[by], strength: 1 - rank / rows.length });
    });
  }
  return { nodes: [...nodes.values()], links };
}

/** The nearest node that lies in a direction. */
function towards(nodes, from, [dx, dy]) {
  const along = (node) => (node.x - from.x) * dx + (node.y - from.y) * dy;
  const cost = (node) =>
    along(node) + 2 * Math.abs((node.x - from.x) * dy - (node.y - from.y) * dx);
  return nodes.filter((node) => along(node) > 0).sort((a, b) => cost(a) - cost(b))[0];
}

export function network({ word, rows, by, collocatesOf, evidence, note, signal }) {
  const [root, grown, buttons] = [rows[0].word, new Map(), new Map()];
  const drawing = svg("svg", { "aria-hidden": "true" });
  const label =
    "Network of collocates. Arrow keys move, and Enter adds or removes a word's collocates.";
  const stage = h("div.stage", { role: "group", "aria-label": label, onkeydown: onKey }, drawing);
  const status = h("span", { role: "status" }, GUIDE);
  const reset = button(".link", startOver, { hidden: true }, "Start over");
  let [graph, width] = [null, 0];

  function line({ from, to, row, score, strength }) {
    const ends = { x1: from.x, y1: from.y, x2: to.x, y2: to.y };
    const about = `${from.word} + ${to.word}: ${measureName(by)} ${measureValue(by, score)}`;
    return svg(
      "a",
      { href: evidenceLink(evidence(from.parent ? escaped(from.word) : word, row)), tabindex: -1 },
      svg("title", {}, about),
      svg("line", { ...ends, class: "reach" }),
      svg("line", { ...ends, "stroke-width": 0.8 + 2.2 * strength ** 2 }),
    );
  }

  function addButton(name) {
    const onfocus = () => buttons.forEach((other, key) => (other.tabIndex = key === name ? 0 : -1));
    const element =
      name === root
        ? button(".node.clip.root", startOver, { onfocus, tabindex: 0 }, corpusText(name))
        : button(".node.clip", () => toggle(name), { onfocus, tabindex: -1 }, corpusText(name));
    buttons.set(name, element);
    return stage.appendChild(element);
  }

  function draw() {
    if (!width) return;
    graph = graphOf(root, rows, grown, by);
    for (const [name, element] of buttons) {
      if (graph.nodes.some((node) => node.word === name)) continue;
      element.remove();
      buttons.delete(name);
      grown.delete(name);
    }
    for (const node of graph.nodes) {
      node.element = buttons.get(node.word) ?? addButton(node.word);
      if (node.parent) node.element.setAttribute("aria-expanded", grown.has(node.word));
      node.element.classList.toggle("is-far", Boolean(node.parent?.parent));
    }
    for (const node of graph.nodes)
      [node.width, node.height] = [node.element.offsetWidth, node.element.offsetHeight];
    const leastHeight = Math.min(560, 220 + 22 * graph.nodes.length);
    stage.style.height = `${place(graph.nodes, graph.links, width, leastHeight)}px`;
    for (const { element, x, y } of graph.nodes)
      setStyle(element, { left: `${x}px`, top: `${y}px` });
    fill(drawing, graph.links.map(line));
    reset.hidden = !grown.size;
  }

  function save() {
    draw();
    record({ grown: [...grown.keys()].map(escaped).join(",") || null });
  }

  /** Whether the word could be opened. */
  async function grow(name) {
    buttons.get(name)?.setAttribute("aria-busy", "true");
    try {
      grown.set(name, await collocatesOf(escaped(name)));
      const none = ["No collocate of ", corpusText(name), " passes the filters."];
      fill(status, grown.get(name).length ? GUIDE : none);
    } catch (error) {
      fill(status, `${reworded(error.message)} Click the word to try again.`);
    }
    buttons.get(name)?.removeAttribute("aria-busy");
    return grown.has(name) && !signal.aborted;
  }

  async function toggle(name) {
    if (grown.delete(name) || (await grow(name))) save();
  }

  function startOver() {
    grown.clear();
    buttons.get(root).focus({ preventScroll: true });
    save();
  }

  function onKey(event) {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    const from = graph.nodes.find((node) => node.element === event.target);
    if (from) towards(graph.nodes, from, ARROWS[event.key])?.element.focus();
  }

  async function restore() {
    for (const name of itemsOf(current().params.grown ?? "")) if (await grow(unescaped(name))) draw();
  }

  const caption = h("figcaption.apart.fine", h("span", status, " ", note), reset);
  // Drawing waits for the next frame, since it changes the height of what is observed.
  const observer = new ResizeObserver(() => {
    if (stage.clientWidth === width) return;
    width = stage.clientWidth;
    requestAnimationFrame(draw);
  });
  observer.observe(stage);
  signal.addEventListener("abort", () => observer.disconnect());
  restore();
  return h("figure.network.card", stage, caption);
}
