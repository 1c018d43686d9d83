// What stands around every view: the corpus's name, the library's bar and the foot of the page.

import { corpus } from "../core/corpus.js";
import { fill, h } from "../core/dom.js";
import { languages } from "../core/languages.js";
import { service } from "../core/library.js";
import { address } from "../core/router.js";
import { libraryBar } from "../library/bar.js";
import { sizeOf } from "../library/wording.js";
import { languageSwitch } from "./language.js";

export const byId = (id) => document.getElementById(id);

/** Fills an element anew. The focus goes to the element with the same id. */
export function refill(id, content) {
  const focused = document.activeElement;
  fill(byId(id), content);
  if (!focused.isConnected) byId(focused.id)?.focus();
}

export function showBar() {
  const [chooser, ...links] = libraryBar() ?? [];
  byId("library").ariaLabel = service.is_library ? "Library" : "Languages";
  refill("library", [chooser, languageSwitch(), links]);
}

export function showFrame() {
  const place = { corpus: corpus.name, lang: languages.own };
  const [home, documents] = [address("", place), { href: address("documents", place) }];
  byId("home").setAttribute("href", home);
  fill(byId("source"), !service.is_library && corpus.source);
  fill(
    byId("colophon"),
    corpus.hasText && h("a", documents, sizeOf(corpus)),
    !corpus.hasText && corpus.counts?.length > 0 && h("span", "Imported counts"),
    h("span", `colldb ${corpus.version}`),
    h("a", { href: "openapi.json" }, "HTTP API"),
  );
}
