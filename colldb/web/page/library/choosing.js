// The files that a reader drops or chooses. Each is `{ path, file }`, with its folders in the path.

import { button, h } from "../core/dom.js";

const isHidden = (path) => path.split("/").some((part) => part.startsWith("."));

async function entriesOf(folder) {
  const [reader, entries] = [folder.createReader(), []];
  // A browser gives a folder's entries in batches.
  for (;;) {
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return entries;
    entries.push(...batch);
  }
}

/** Stops once it has found more than `most`, as a whole disk may have been dropped. */
async function gather(entry, found, most) {
  if (found.length > most || isHidden(entry.name)) return;
  if (entry.isDirectory)
    for (const inner of await entriesOf(entry)) await gather(inner, found, most);
  else {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    found.push({ path: entry.fullPath.slice(1), file });
  }
}

export async function dropped(transfer, most) {
  // The items can only be read before the first `await`.
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const [given, found] = [items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()]), []];
  for (const [entry, file] of given) {
    if (entry) await gather(entry, found, most);
    else found.push({ path: file.name, file });
  }
  return found;
}

/** A button that opens the browser's own chooser. `attributes` are those of a file input. */
export function chooser(label, attributes, onChoose) {
  const input = h("input", { type: "file", hidden: true, ...attributes });
  input.addEventListener("change", () => {
    const found = [...input.files].map((file) => ({
      path: file.webkitRelativePath || file.name,
      file,
    }));
    input.value = "";
    onChoose(found.filter(({ path }) => !isHidden(path)));
  });
  return [button(".button", () => input.click(), label), input];
}

/** The file or folder that was chosen, in which this path lies. */
export const topOf = (path) => path.replace(/(?<=\/).*/s, "");

/** The names to send. As in `colldb load`, those of a lone folder start within it. */
export function named(chosen) {
  const [top, ...others] = new Set(chosen.map(({ path }) => topOf(path)));
  const start = !others.length && top?.endsWith("/") ? top.length : 0;
  return chosen.map(({ path, file }) => [file, path.slice(start)]);
}
