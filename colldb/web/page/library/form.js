// The form that uploads texts: the files, how to read them, and a preview beside them.

import { ApiError, postForm } from "../core/api.js";
import { button, fill, h } from "../core/dom.js";
import { count, counted } from "../core/format.js";
import { latest } from "../core/latest.js";
import { asName, freeName, isName, isTaken, routeOf, service } from "../core/library.js";
import { address } from "../core/router.js";
import { labelled, textInput } from "../widgets/elements.js";
import { awaited, empty } from "../widgets/states.js";
import { chooser, dropped, loneTop, named, together, topOf } from "./choosing.js";
import { changing, runJob } from "./jobs.js";
import { previewOf } from "./preview.js";
import { revealNamed, settings, tableSettings } from "./settings.js";
import { LABELS, bytes, inFormWords } from "./wording.js";

// A preview sends all the files, so past this size it waits to be asked for.
const PREVIEW_BYTES = 20e6;
const LISTED = 8;
const TABLE = /\.(csv|tsv|xlsx)$/i;

// What a reader has filled in outlives the view, until it is loaded.
const drafts = new Map();

const weight = (chosen) => chosen.reduce((sum, { file }) => sum + file.size, 0);
const amount = (chosen) => `${counted(chosen.length, "file")}, ${bytes(weight(chosen))}`;

function excess(chosen) {
  const { max_files: files, max_upload_bytes: size } = service;
  if (chosen.length > files) return `One upload holds at most ${counted(files, "file")}.`;
  return weight(chosen) > size && `One upload holds at most ${bytes(size)}.`;
}

const action = (text, about, onclick) =>
  button(".link", onclick, { "aria-label": `${text}: ${about}` }, text);

/** A line for a table that lies in a folder or a zip. */
function offer(one, useAsMetadata) {
  const use = action("Use as metadata", one.path, () => useAsMetadata([one]));
  return h("li.inner.row", h("bdi", one.path), use);
}

/** A line for each file or folder that was chosen. */
function listing(chosen, { leaveOut, useAsMetadata }) {
  const tops = [...Map.groupBy(chosen, ({ path }) => topOf(path))];
  const line = ([top, its]) =>
    h(
      "li.row",
      h("bdi", top),
      h("span.note", top.endsWith("/") ? amount(its) : bytes(weight(its))),
      TABLE.test(top) && action("Use as metadata", top, () => useAsMetadata(its)),
      action("Leave out", top, () => leaveOut(its)),
    );
  const depth = ({ path }) => path.split("/").length;
  const tables = chosen
    .filter((one) => depth(one) > 1 && TABLE.test(one.path))
    .sort((a, b) => depth(a) - depth(b));
  const more = tops.length > LISTED ? `And ${count(tops.length - LISTED)} more. ` : "";
  const total = h("span.note", `${more}In all: ${amount(chosen)}.`);
  const leaveAllOut = action("Leave out", "all", () => leaveOut(chosen));
  return [
    tops.slice(0, LISTED).map(line),
    tables.slice(0, LISTED).map((one) => offer(one, useAsMetadata)),
    tops.length > 1 && h("li.row", total, leaveAllOut),
  ];
}

function dropZone(add) {
  const limits = `Up to ${counted(service.max_files, "file")} and ${bytes(service.max_upload_bytes)} at a time.`;
  return h(
    "div.drop",
    h("p.state-title", "Drop files, folders or a zip here"),
    h(
      "div.actions",
      chooser("Choose files", { multiple: true }, add),
      chooser("Choose a folder", { webkitdirectory: true }, add),
    ),
    h(
      "p.note",
      "Plain text, Word, PDF, EPUB, web pages, spreadsheets, TEI, CoNLL-U, transcripts, chats, translation memories (TMX, XLIFF, PO) and more. ",
      limits,
    ),
  );
}

function takeDrops(element, add, onError) {
  const hover = (isOver) => (event) => {
    if (!element.isConnected || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    element.classList.toggle("is-under-files", isOver);
    if (event.type === "drop") dropped(event.dataTransfer, service.max_files).then(add, onError);
  };
  // Anywhere on the page, or a near miss would make the browser open the file in its place.
  addEventListener("dragover", hover(true));
  addEventListener("dragleave", hover(false));
  addEventListener("drop", hover(false));
}

const nameFor = (top) => asName(top.replace(/\.\w+$/, ""));

function nameInput() {
  const input = textInput({ required: true });
  function problem() {
    if (!isName(input.value))
      return "A name is up to 60 letters, digits, - and _, with no spaces.";
    const isUsed = isTaken(input.value) || changing.has(input.value);
    return isUsed ? "There is a corpus of that name. Choose another." : "";
  }
  let isTyped = false;
  input.addEventListener("input", () => {
    isTyped = Boolean(input.value);
    input.setCustomValidity("");
  });
  function suggest(chosen) {
    if (isTyped) return;
    input.value = chosen.length ? freeName(nameFor(loneTop(chosen) ?? "")) : "";
    input.setCustomValidity("");
  }
  function isValid() {
    input.setCustomValidity(problem());
    return input.reportValidity();
  }
  return { input, suggest, isValid };
}

/** `target` is the corpus to add to, or undefined for a new one. */
function build(target) {
  let [chosen, metadata] = [[], null];
  const renewPreview = latest();
  const [list, table, preview] = [h("ul.chosen"), h("ul.chosen"), h("div")];
  const name = nameInput();
  const aboutTable = h("fieldset.settings", { onchange: update }, tableSettings());
  // No button submits the form, or Enter in any field would press it.
  const submit = button(".button.primary", load, target ? "Add to the corpus" : "Create the corpus");

  // The metadata is one of the chosen, or a `path` alone for a table within a zip.
  const isMetadata = ({ file }) =>
    file.name === metadata?.file?.name && file.size === metadata.file.size;
  const texts = () => chosen.filter((one) => !isMetadata(one));

  function formData() {
    const data = new FormData(form);
    if (metadata?.file) data.append("metadata", metadata.file);
    else if (metadata) data.append("metadata_file", metadata.path);
    // The folder that a corpus is named after is the one that its files came from.
    const top = loneTop(texts());
    if (target && /\/$|\.zip$/i.test(top) && nameFor(top) !== target)
      data.append("folder", top.replace(/\/$/, ""));
    for (const [file, path] of named(texts())) data.append("files", file, path);
    return data;
  }

  function look() {
    const signal = renewPreview();
    const path = routeOf(target ?? freeName("new"), "preview");
    async function content() {
      try {
        const found = await postForm(path, formData(), signal);
        revealNamed(form, found.notices.join(" "));
        const isListed = (path) => named(texts()).some(([, name]) => name === path);
        const zipped = found.skipped.filter((path) => TABLE.test(path) && !isListed(path));
        const offers = zipped.slice(0, LISTED).map((path) => offer({ path }, setMetadata));
        return [!metadata && h("ul.chosen", offers), previewOf(found)];
      } catch (error) {
        revealNamed(form, error.message);
        throw new ApiError(inFormWords(error.message), error.status);
      }
    }
    fill(preview, awaited(content, signal, "Reading…"));
  }

  function update() {
    renewPreview();
    const [files, hadFocus] = [texts(), form.contains(document.activeElement)];
    const problem = excess(files);
    name.suggest(files);
    const leaveOut = (gone) => setChosen([...new Set(chosen).difference(new Set(gone))]);
    fill(list, listing(files, { leaveOut, useAsMetadata: setMetadata }));
    const drop = metadata && action("Leave out", metadata.path, () => setMetadata([]));
    fill(table, metadata && h("li.row", h("bdi", metadata.path), drop));
    aboutTable.hidden = aboutTable.disabled = !metadata;
    if (hadFocus && !form.contains(document.activeElement)) form.querySelector("button").focus();
    // A metadata table may come alone, for the documents that a corpus has.
    const isEmpty = !files.length && !(target && metadata);
    submit.disabled = isEmpty || Boolean(problem);
    if (problem)
      fill(preview, empty("Too much at once", problem, "Leave some out, and add them afterwards."));
    else if (isEmpty)
      fill(preview, empty("No texts yet", "Once you choose some, their first words appear here."));
    else if (weight(files) <= PREVIEW_BYTES) look();
    else
      fill(
        preview,
        empty("Ready", "A preview of this much takes a while.", button(".button", look, "Preview")),
      );
  }

  function setChosen(files) {
    chosen = files;
    if (!metadata?.file && !files.some(({ path }) => /\.zip$/i.test(path))) metadata = null;
    update();
  }

  function setMetadata([one]) {
    chosen = texts();
    metadata = one;
    update();
  }

  function add(files) {
    setChosen(together(chosen, files));
  }

  async function load() {
    if (!target && !name.isValid()) return;
    const [corpus, data] = [target ?? name.input.value.normalize(), formData()];
    const send = (signal, onProgress) =>
      postForm(`${routeOf(corpus, "files")}?wait=false&new=${!target}`, data, signal, onProgress);
    fields.disabled = true;
    document.getElementById("results").focus({ preventScroll: true });
    const next = address(target ? "documents" : "pairs", { corpus });
    await runJob(corpus, send, { next, onDone: () => drafts.delete(target) });
    fields.disabled = false;
  }

  const fields = h(
    "fieldset",
    h("h2", "1. The texts"),
    dropZone(add),
    list,
    h("h2", "2. What is known about them ", h("small", "optional")),
    h(
      "p.note",
      "A table with a column “file” for each file’s name, and any others, such as year or author. With a column “speaker” in its place, it describes the speakers.",
    ),
    h("div.actions", chooser(`Choose a ${LABELS.metadata.toLowerCase()}`, {}, setMetadata)),
    table,
    aboutTable,
    h("h2", "3. How to read them"),
    h("div.settings", { onchange: update }, settings(!target)),
    h("div.fields.finish", !target && labelled("Name of the corpus", name.input), submit),
  );
  const form = h("form", fields);
  const element = h(
    "div.halves.upload",
    form,
    h("section.preview", h("h2", "How it will be read"), preview),
  );
  const unread = (error) => fill(preview, empty("Those files cannot be read", error.message));
  takeDrops(element, (files) => fields.disabled || add(files), unread);
  update();
  return element;
}

export function uploadForm(target) {
  if (!drafts.has(target)) drafts.set(target, build(target));
  return drafts.get(target);
}
