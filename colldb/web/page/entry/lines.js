// The drawer with the lines of an entry's row, or of a sense.

import { openDialog } from "../widgets/dialog.js";
import { lineList } from "../widgets/lines.js";
import { panel } from "../widgets/panel.js";

export const SOME_LINES = { page_size: 200 };

/** The drawer closes when its view is left. `action(line, close)` is a control for each line. */
export function openLines({ title, call, isWhole, action, signal: view }) {
  function content({ signal, close }) {
    view.addEventListener("abort", close, { signal });
    const how = { isWhole, signal, action: action && ((line) => action(line, close)) };
    const draw = ({ rows }) => lineList(rows.map((row) => ({ length: 1, ...row })), how);
    return panel({ title: "Lines", call, display: SOME_LINES, draw, signal, doing: "Reading…" });
  }
  openDialog({ kind: "drawer", title, content });
}
