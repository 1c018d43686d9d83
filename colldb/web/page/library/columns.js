// Takes a column out of the open corpus's metadata.

import { route } from "../core/api.js";
import { corpus } from "../core/corpus.js";
import { button, h } from "../core/dom.js";
import { routeOf } from "../core/library.js";
import { confirmed } from "./confirm.js";
import { runJob } from "./jobs.js";

function askToRemove(column) {
  const { name } = corpus;
  const how = { method: "POST", json: { column } };
  const start = () => route(`${routeOf(name, "remove")}?wait=false`, how);
  confirmed({
    title: `Remove the column ${column} from ${name}?`,
    warning: "All the documents lose their values in it. Their texts stay.",
    verb: "Remove",
    act: () => void runJob(name, start),
  });
}

export function columnRemover() {
  if (!corpus.fields.length) return null;
  const options = corpus.fields.map(({ name }) => h("option", { value: name }, name));
  const choice = h("select", { "aria-label": "Column to remove" }, options);
  const remove = button(".button", () => askToRemove(choice.value), "Remove the column");
  return h("span.column-remover", choice, remove);
}
