// The files that a reader drops or chooses. Each is `{ path, file }`, with its folders in the path.

import { button, h } from "../core/dom.js";

const isHidden = (path) => path.split("/").some((part) => part.startsWith("."));

/** A name for a file or folder that is not among those taken: "a (2).txt", "texts (2)/". */
function numbered(top, taken) {
  let name = top;
  for (let n = 2; taken.has(name); n++) name = top.replace(/(\/|\.[^./]*|)$/, ` (${n})$1`);
  return name;
}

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
async function gather(entry, path, found, most) {
  if (found.length > most || isHidden(entry.name)) return;
  if (entry.isDirectory)
    for (const inner of await entriesOf(entry))
      await gather(inner, path + inner.name + (inner.isDirectory ? "/" : ""), found, most);
  else {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    found.push({ path, file });
  }
}

export async function dropped(transfer, most) {
  // The items can only be read before the first `await`.
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const [given, found] = [items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()]), []];
  const tops = new Set();
  for (const [entry, file] of given) {
    const top = numbered(entry?.isDirectory ? `${entry.name}/` : file.name, tops);
    tops.add(top);
    if (entry) await gather(entry, top, found, most);
    else found.push({ path: top, file });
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

/** The one file or folder that was chosen, if there is just one. */
export function loneTop(chosen) {
  const [top, ...others] = new Set(chosen.map(({ path }) => topOf(path)));
  return others.length ? undefined : top;
}

/**
 * The files chosen so far with those just chosen, which take the place of any with their paths.
 * A folder that shares no file with an earlier one of its name is another, and gets a number.
 */
export function together(chosen, more) {
  const earlier = new Map(chosen.map((one) => [one.path, one]));
  const tops = new Set(chosen.map(({ path }) => topOf(path)));
  function isListed({ path, file }) {
    const other = earlier.get(path)?.file;
    return other?.size === file.size && other.lastModified === file.lastModified;
  }
  function apart([top, its]) {
    if (!top.endsWith("/") || its.some(isListed)) return its;
    const name = numbered(top, tops);
    return its.map(({ path, file }) => ({ path: name + path.slice(top.length), file }));
  }
  const added = [...Map.groupBy(more, ({ path }) => topOf(path))].flatMap(apart);
  return [...new Map([...earlier, ...added.map((one) => [one.path, one])]).values()];
}

/** The names to send. As in `colldb load`, those of a lone folder start within it. */
export function named(chosen) {
  const top = loneTop(chosen);
  const start = top?.endsWith("/") ? top.length : 0;
  return chosen.map(({ path, file }) => [file, path.slice(start)]);
}
