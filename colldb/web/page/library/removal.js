// Takes documents, a column of the metadata or a whole corpus away, once the reader has agreed.

import { route } from "../core/api.js";
import { corpus } from "../core/corpus.js";
import { button, h } from "../core/dom.js";
import { counted } from "../core/format.js";
import { learnLibrary, routeOf } from "../core/library.js";
import { amend, current } from "../core/router.js";
import { openDialog } from "../widgets/dialog.js";
import { failure } from "../widgets/states.js";
import { runJob } from "./jobs.js";

function confirmed({ title, warning, verb, act }) {
  function content({ close }) {
    const body = h("div", h("p", warning));
    async function agree({ target }) {
      target.disabled = true;
      try {
        await act();
        close();
      } catch (error) {
        body.append(failure(error));
      }
    }
    const keep = button(".button", close, { autofocus: true }, "Keep");
    return [body, h("div.actions", button(".button.danger", agree, verb), keep)];
  }
  openDialog({ title, content });
}

function askToRemove(what, json, warning) {
  const { name } = corpus;
  const start = () => route(`${routeOf(name, "remove")}?wait=false`, { method: "POST", json });
  const act = () => void runJob(name, start);
  confirmed({ title: `Remove ${what} from ${name}?`, warning, verb: "Remove", act });
}

export function removeDocuments(documents) {
  const warning = "To have a document back, you must add its file again.";
  askToRemove(counted(documents.length, "document"), { documents }, warning);
}

export function removeColumn(column) {
  const warning = "All the documents lose their values in it. Their texts stay.";
  askToRemove(`the column ${column}`, { column }, warning);
}

export function deleteCorpus(name) {
  async function act() {
    await route(routeOf(name), { method: "DELETE" });
    if (current().params.corpus === name) amend({ corpus: null });
    await learnLibrary();
  }
  const warning =
    "The corpus is deleted for good. The files that it was made from stay where they are.";
  confirmed({ title: `Delete ${name}?`, warning, verb: "Delete", act });
}
