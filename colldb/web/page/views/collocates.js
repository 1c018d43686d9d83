// A word's collocates, as a table and as a network.

import { ask, changed } from "../core/api.js";
import { h } from "../core/dom.js";
import { pairEvidence } from "../evidence/address.js";
import { pairColumns, textColumn, wordColumn } from "../widgets/columns.js";
import { measureHelp } from "../widgets/fields.js";
import { network } from "../widgets/network.js";
import { panel } from "../widgets/panel.js";
import { table } from "../widgets/table.js";
import { rankingFields, rankingOptions } from "./pairs.js";
import { wordTitle } from "./word.js";

const FIRST_LINKS = 14;
const FURTHER_LINKS = 7;

function show(state, signal) {
  const { word, by } = state;
  const call = { command: "collocates", options: { word, ...rankingOptions(state) } };
  // The network's further nodes are plain words.
  const cqlOf = (node) => (node === word ? state.cql : null);
  const evidence = (node, row) => ({
    ...pairEvidence(node, row.collocate, { ...state, cql: cqlOf(node) }),
    measure: by,
  });
  async function collocatesOf(node) {
    const further = changed(call, { word: node, cql: cqlOf(node), top: FURTHER_LINKS, page: null });
    return (await ask(further, signal)).rows;
  }
  function draw({ rows }) {
    // A collocate of another layer is no word to look up.
    const columns = [
      state.collocate_layer ? textColumn("collocate", "Collocate") : wordColumn("collocate", "Collocate"),
      ...pairColumns(rows, by, (row) => evidence(word, row)),
    ];
    const ranked = table({ label: "Collocates", rankedBy: by, columns, rows });
    if (state.collocate_layer) return ranked;
    const start = rows.length > FIRST_LINKS ? `It starts with the table’s first ${FIRST_LINKS}. ` : "";
    const note = `${start}Each click adds up to ${FURTHER_LINKS}.`;
    return h(
      "div.with-network",
      ranked,
      network({ word, rows: rows.slice(0, FIRST_LINKS), by, collocatesOf, evidence, note, signal }),
    );
  }
  return panel({ title: "Collocates", call, draw, signal });
}

export const collocates = {
  tab: () => "Collocates",
  title: wordTitle("collocates"),
  fields: () => rankingFields(5, 5, "log_dice", 20),
  help: measureHelp,
  show,
};
