// A modal dialog. The browser keeps the focus inside it, and gives the focus back afterwards.

import { button, h, newId } from "../core/dom.js";

/** `content` gets a signal that aborts when the dialog closes. */
export function openDialog({ kind = "sheet", title, content, onClose }) {
  const [id, requests] = [newId(), new AbortController()];
  const close = () => dialog.close();
  const dialog = h(
    `dialog.${kind}`,
    { "aria-labelledby": id },
    h("header.apart", h("h2", { id }, title), button(".button.quiet", close, "Close")),
    h("div.dialog-body", content({ signal: requests.signal, close })),
  );
  dialog.addEventListener("mousedown", ({ target, clientX: x, clientY: y }) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    if (target === dialog && (x < left || x > right || y < top || y > bottom)) close();
  });
  dialog.addEventListener("close", () => {
    requests.abort();
    dialog.remove();
    onClose?.();
  });
  if (kind === "sheet") addEventListener("hashchange", close, { signal: requests.signal });
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
