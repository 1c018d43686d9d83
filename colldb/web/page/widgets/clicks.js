// A field's typed value counts when the focus leaves it, which is in the middle of a click
// elsewhere. To draw the view anew just then would take away what is being clicked. So the change
// waits for the click, and the click is then given to the new view.

import { changedIn, go, visit } from "../core/router.js";

const CLICKABLE = "button, label, summary, .line";
let [isPressed, waiting] = [false, null];

/** Puts a control's changes in the address, at once or at the end of the click under way. */
export function commit(changes) {
  if (isPressed) waiting = { ...waiting, ...changes };
  else go(changes);
}

function release() {
  const changes = waiting;
  [isPressed, waiting] = [false, null];
  if (changes) go(changes);
}

const nameOf = (element) => element.tagName + (element.title || element.textContent);

const named = (name) =>
  [...document.querySelectorAll(`main :is(${CLICKABLE})`)].filter((one) => nameOf(one) === name);

/** Clicks the `place`th thing of that name once the view has it, unless the reader has moved on. */
function clickAgain(name, place, address = location.hash) {
  if (location.hash !== address) return;
  const twin = named(name)[place];
  if (twin) twin.click();
  else if (document.querySelector("main [aria-busy]"))
    requestAnimationFrame(() => clickAgain(name, place, address));
}

function onClick(event) {
  if (!waiting) return release();
  const link = event.target.closest("a[href^='#']");
  const target = link && changedIn(link.getAttribute("href"), waiting);
  const clicked = event.target.closest(CLICKABLE);
  const place = clicked && named(nameOf(clicked)).indexOf(clicked);
  release();
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (link ? opensElsewhere : !clicked || clicked.isConnected) return;
  event.preventDefault();
  event.stopPropagation();
  if (link) visit(target);
  else clickAgain(nameOf(clicked), place);
}

// A list of choices opens on the press, and no click may follow.
const onPress = ({ button, target }) => (isPressed = button === 0 && !target.closest("select"));

addEventListener("mousedown", onPress, { capture: true });
addEventListener("click", onClick, { capture: true });
for (const type of ["mouseup", "dragend", "contextmenu"])
  addEventListener(type, () => setTimeout(release), { capture: true });
