// A protein's maps, list and 3D view, linked: a chain that is picked in one is shown in all.

import { palette } from "data.js";
import { button, colourKey, element, select } from "dom.js";
import { saveCsv } from "saving.js";
import { StructurePanel } from "structure_panel.js";
import { PagedTable } from "table.js";

const PAGE_SIZE = 10;

export class Explorer {
  #target;
  #rows;
  #maps = [];
  #panel;
  #table;

  constructor(page, data) {
    this.#target = page.dataset.target;
    // The chains that stand for a state or a conformation come first, and the references last.
    const rank = (row) => (row.source === "Reference" ? 2 : row.note ? 0 : 1);
    const group = (row) => row.conformation ?? Number.MAX_SAFE_INTEGER;
    this.#rows = data.datasets[data.chains].toSorted((a, b) => rank(a) - rank(b) || (b.plddt ?? 0) - (a.plddt ?? 0) || group(a) - group(b));
    this.#panel = new StructurePanel(this.#target, data, this.#rows);
    this.#table = new PagedTable(columnsFor(this.#rows, data.molecules), PAGE_SIZE, (row) => this.#pickAndReveal(row));
    this.#table.rows = this.#rows;
    const holder = page.querySelector(".explorer");
    holder.append(this.#panel.box, this.#list(Number(holder.dataset.total), data.molecules));
    for (const each of page.querySelectorAll("[data-conformation]")) {
      const note = new RegExp(`represents conformation ${each.dataset.conformation}$`);
      each.onclick = () => this.#pickAndReveal(this.#rows.find((row) => note.test(row.note)));
    }
  }

  /** Show the first chain, once the maps are drawn. */
  start(maps) {
    this.#maps = maps;
    return this.pick(this.#rows[0]);
  }

  /** The one 3D viewer has been on another page since. */
  resume() {
    this.#panel.draw(true);
  }

  pick({ place }) {
    const row = this.#rows.find((each) => each.place === place);
    if (!row) return;
    this.#table.mark(row);
    this.#panel.show(row);
    return Promise.all(this.#maps.map((map) => map.set({ picked: place })));
  }

  #pickAndReveal(row) {
    this.pick(row);
    this.#panel.box.scrollIntoView({ block: "nearest" });
  }

  #filter(method) {
    this.#table.rows = this.#rows.filter((row) => !method || row.method === method);
    for (const map of this.#maps) map.set({ method: method ?? null });
    this.pick(this.#table.rows[0]);
  }

  #list(total, molecules) {
    const methods = [...new Set(this.#rows.map((row) => row.method).filter(Boolean))].sort();
    const filter = select("Method", ["All methods", ...methods], (index) => this.#filter(methods[index - 1]));
    const save = button("Save CSV", () => saveCsv(this.#table.rows, "chains", this.#target));
    return element(
      "section",
      { className: "list" },
      element("h2", {}, "Models and PDB chains"),
      element("p", { className: "lead" }, budgetNote(this.#rows, total, molecules)),
      element("div", { className: "controls" }, methods.length > 1 && filter, element("span", { className: "actions" }, save)),
      this.#table.box,
    );
  }
}

function budgetNote(rows, total, molecules) {
  const chains = rows.filter((row) => row.source !== "Reference");
  const embedded = chains.filter((row) => molecules?.chains[row.place]).length;
  const count = (number) => Math.round(number).toLocaleString("en");
  const listed = chains.length < total
    ? `${count(chains.length)} of ${count(total)} are listed and mapped. Rare states are favoured, so density is no guide to shares.`
    : `All ${count(chains.length)} are listed and mapped.`;
  const inView = embedded < chains.length
    ? `${count(embedded)} can be seen in 3D, always with each state's most confident and nearest model, and each conformation's representative.`
    : "Each can be seen in 3D.";
  return `${listed} ${inView}${chains.length < rows.length ? " The references are listed too." : ""}`;
}

function columnsFor(rows, molecules) {
  const [first] = rows;
  const score = (axis) => ({ title: `To ${first[`state_${axis}`]}`, field: axis, width: "9%", show: (row) => row[axis]?.toFixed(2), isWide: true });
  const columns = [
    { title: "Name", field: "name" },
    { title: "Method", field: "method", width: "14%", show: (row) => row.method ?? row.source, isWide: true },
    { title: "State", field: "state", width: "100px", show: (row) => (row.state ? colourKey(row.state, palette.get(row.state)) : "unscored") },
    { title: "Conformation", field: "conformation", width: "105px", isWide: true },
    { title: "pLDDT", field: "plddt", width: "64px", show: (row) => row.plddt?.toFixed(1) },
    score("x"),
    score("y"),
    { title: "Note", field: "note", width: "17%", show: (row) => row.note ?? (molecules?.chains[row.place] ? null : "not in 3D"), isWide: true },
  ];
  return columns.filter(({ field }) => rows.some((row) => row[field] != null));
}
