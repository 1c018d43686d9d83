// Places a network's labels: linked ones near each other, and none upon another.
//
// A node is `{ width, height, parent }`, and gets the `x` and `y` of its centre. The first node is
// the root. The same graph always gets the same places.

const ROUNDS = 260;
const GAP = 7;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

const overlap = (a, b) =>
  Math.abs(a.x - b.x) < (a.width + b.width) / 2 + GAP &&
  Math.abs(a.y - b.y) < (a.height + b.height) / 2 + GAP;

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

function keepInside(node, width, height) {
  node.x = clamp(node.x, node.width / 2 + GAP, width - node.width / 2 - GAP);
  node.y = clamp(node.y, node.height / 2 + GAP, height - node.height / 2 - GAP);
}

/** The root's children start in a ring, and later ones fan out away from the root. */
function scatter(nodes, width, height) {
  for (const node of nodes) {
    const { parent } = node;
    if (!parent) {
      Object.assign(node, { x: width / 2, y: height / 2, angle: 0 });
      continue;
    }
    const siblings = nodes.filter((other) => other.parent === parent);
    const share = (siblings.indexOf(node) + 0.5) / siblings.length - 0.5;
    node.angle = parent.angle + share * Math.PI * (parent.parent ? 0.9 : 2);
    node.x = parent.x + 90 * Math.sin(node.angle);
    node.y = parent.y - 90 * Math.cos(node.angle);
  }
}

function move(a, b, amount) {
  const [dx, dy] = [b.x - a.x, b.y - a.y];
  const share = amount / (Math.hypot(dx, dy) || 1);
  [a.x, a.y, b.x, b.y] = [a.x - dx * share, a.y - dy * share, b.x + dx * share, b.y + dy * share];
}

/** Pushes a label off a link that would pass behind it. */
function clear(node, { from, to }, heat) {
  if (node === from || node === to) return;
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(dx, dy) || 1;
  const along = ((node.x - from.x) * dx + (node.y - from.y) * dy) / length;
  const aside = ((node.x - from.x) * dy - (node.y - from.y) * dx) / length;
  const reach = (Math.abs(dy) * node.width + Math.abs(dx) * node.height) / length / 2 + GAP;
  if (along < 0 || along > length || Math.abs(aside) > reach) return;
  const push = (0.4 * heat * (aside < 0 ? -1 : 1) * (reach - Math.abs(aside))) / length;
  [node.x, node.y] = [node.x + push * dy, node.y - push * dx];
  [to.x, to.y] = [to.x - push * dy, to.y + push * dx];
}

/** Links are springs, shorter for stronger pairs, and all labels repel each other. */
function relax(nodes, links, width, height) {
  const room = Math.sqrt((width * height) / Math.max(nodes.length, 12));
  for (let round = 0; round < ROUNDS; round++) {
    const heat = 1 - round / ROUNDS;
    for (const { from, to, strength } of links) {
      const stretch = Math.hypot(to.x - from.x, to.y - from.y) - room * (1.3 - 0.4 * strength);
      move(from, to, -0.08 * heat * stretch);
    }
    nodes.forEach((a, i) => {
      for (const b of nodes.slice(i + 1)) {
        const distance = Math.max(20, Math.hypot(b.x - a.x, b.y - a.y));
        move(a, b, heat * Math.min(8, 0.7 * (room / distance) ** 2) + (overlap(a, b) ? 2 : 0));
      }
    });
    // Early on, labels must be free to cross links.
    if (heat < 0.6) for (const node of nodes) for (const link of links) clear(node, link, heat);
    const drift = (axis, size) =>
      size / 2 - nodes.reduce((sum, node) => sum + node[axis], 0) / nodes.length;
    const [dx, dy] = [drift("x", width), drift("y", height)];
    for (const node of nodes) {
      node.x += dx;
      node.y += dy;
      keepInside(node, width, height);
    }
  }
}

/** Each label that still lies on an earlier one spirals out to a free place, below if need be. */
function separate(nodes, width, height) {
  nodes.forEach((node, i) => {
    const [earlier, { x, y }] = [nodes.slice(0, i), node];
    for (let step = 1; earlier.some((other) => overlap(node, other)); step++) {
      const radius = 4 * Math.sqrt(step);
      node.x = x + radius * Math.cos(step * GOLDEN_ANGLE);
      node.y = y + radius * Math.sin(step * GOLDEN_ANGLE);
      keepInside(node, width, radius < 200 ? height : Infinity);
    }
  });
}

/** Returns the height that the network takes. */
export function place(nodes, links, width, leastHeight) {
  const area = nodes.reduce((sum, node) => sum + (node.width + GAP) * (node.height + GAP), 0);
  const height = Math.max(leastHeight, (3.4 * area) / width);
  scatter(nodes, width, height);
  relax(nodes, links, width, height);
  separate(nodes, width, height);
  return Math.max(height, ...nodes.map((node) => node.y + node.height / 2 + GAP));
}
