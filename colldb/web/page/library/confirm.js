// Asks before something is lost for good.

import { button, h } from "../core/dom.js";
import { openDialog } from "../widgets/dialog.js";
import { failure } from "../widgets/states.js";

export function confirmed({ title, warning, verb, act }) {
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
