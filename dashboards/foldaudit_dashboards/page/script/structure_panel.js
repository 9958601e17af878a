// The 3D view of the picked chain, with its controls and its facts.

import { palette } from "data.js";
import { button, choice, colourKey, copyButton, element, isSimulated } from "dom.js";
import { saveFile } from "saving.js";
import { PLDDT_BANDS, canDraw, drawChains, pictureOfView } from "viewer.js";

const FITS = ["rest", "region"];
// The grey of `other` would not stand out from the rest of the chain. No state has this colour.
const IN_NO_STATE = "#8338ec";

export class StructurePanel {
  #target;
  #data;
  #references;
  #picked;
  #fit;
  #isByPlddt = false;
  #holder = element("div");
  #legend = element("div", { className: "controls" });
  #details = element("dl", { className: "details" });
  #toggles = new Map();

  constructor(target, data, rows) {
    [this.#target, this.#data, this.#fit] = [target, data, data.fit];
    this.#references = rows.filter((row) => row.source === "Reference" && this.#chainOf(row));
    for (const row of this.#references) {
      this.#toggles.set(row, element("input", { type: "checkbox", onchange: () => this.draw() }));
    }
    const parts = [this.#controls(), this.#holder, this.#legend, this.#details];
    this.box = element("section", { className: "structure" }, element("h2", {}, "In 3D"), ...parts);
  }

  /** Show a chain, beside the reference that it is nearest to. */
  show(row) {
    const isFirst = !this.#picked;
    this.#picked = row;
    for (const [reference, toggle] of this.#toggles) {
      toggle.checked = row.source === "Reference" ? reference !== row : reference.state === (row.nearest_state ?? reference.state);
    }
    this.#details.replaceChildren(...facts(row).flatMap(([term, ...told]) => [element("dt", {}, term), element("dd", {}, ...told)]));
    this.draw(isFirst);
  }

  draw(isZoomed = false) {
    const reason = this.#whyNotDrawn();
    this.#legend.replaceChildren(...(reason ? [] : this.#keys()));
    if (reason) return this.#holder.replaceChildren(element("p", { className: "notice" }, reason));
    const beside = this.#references.filter((row) => this.#toggles.get(row).checked);
    const shown = [this.#picked, ...beside].map((row, index) => {
      const chain = this.#chainOf(row);
      return { chain, layout: this.#data.molecules.layouts[chain.layout], colour: colourOf(row), isPicked: !index };
    });
    const isClose = this.#data.molecules.has_region && (this.#fit === "region" || this.#data.isSite);
    const zoom = isZoomed && (isClose ? "region" : "whole");
    drawChains(this.#holder, shown, { fit: this.#fit, isByPlddt: this.#isByPlddt, zoom });
  }

  #chainOf(row) {
    return this.#data.molecules?.chains[row.place];
  }

  #whyNotDrawn() {
    if (!canDraw) return "The 3D view needs WebGL, which this browser has turned off.";
    if (!this.#data.molecules) return "The 3D view needs the lake beside the warehouse.";
    return !this.#chainOf(this.#picked) && "This chain is past the report's budget of coordinates. Open its file, below.";
  }

  #controls() {
    const fit = (index) => {
      this.#fit = FITS[index];
      this.draw(true);
    };
    const colour = (index) => {
      this.#isByPlddt = index === 1;
      this.draw();
    };
    return element(
      "div",
      { className: "controls" },
      this.#data.molecules?.has_region && choice("Fit", ["Fit on the rest", "Fit on the region"], fit, FITS.indexOf(this.#fit)),
      Object.values(this.#data.molecules?.chains ?? {}).some((chain) => chain.plddts) && choice("Colour", ["By state", "By pLDDT"], colour),
      element("span", { className: "actions" }, button("Save picture", () => this.#save())),
    );
  }

  #keys() {
    const own = this.#isByPlddt && this.#chainOf(this.#picked).plddts
      ? PLDDT_BANDS.map(([least, colour]) => colourKey(least ? `pLDDT ${least}+` : "under 50", colour))
      : [colourKey(this.#data.molecules.has_region ? "The chain's region" : "The chain", colourOf(this.#picked))];
    const beside = [...this.#toggles].map(([row, toggle]) =>
      element("label", { title: row.name }, toggle, " ", colourKey(`${row.state}, as a thin line`, colourOf(row))),
    );
    return [...own, ...beside];
  }

  #save() {
    if (this.#whyNotDrawn()) return;
    const { name, method } = this.#picked;
    const how = [`fitted on the ${this.#fit}`, this.#isByPlddt && "coloured by pLDDT", isSimulated && "simulated data"];
    const lines = [[this.#target, method, name], how].map((words) => words.filter(Boolean).join(" · "));
    saveFile(pictureOfView(lines), "png", "structure", this.#target, name);
  }
}

function colourOf({ state }) {
  return (state !== "other" && palette.get(state)) || IN_NO_STATE;
}

function facts(row) {
  const isModel = row.source === "Model";
  const confidence = [row.plddt != null && `pLDDT ${row.plddt}`, row.ptm != null && `pTM ${row.ptm}`];
  const where = `chain ${row.chain || "with no id"}${row.frame > 1 ? ` of model ${row.frame}` : ""}`;
  return [
    [isModel ? "Method" : row.source, isModel ? row.method : row.name],
    ["State", row.state ?? `none: ${row.unscored_reason}`],
    ["Conformation", row.conformation],
    [row.axis_label, row.scores],
    ["Confidence", confidence.filter(Boolean).join(", ")],
    ["Released", row.released],
    ["Note", row.note],
    ["File", row.path, copyButton(row.path)],
    ["In the file", where],
    ["Id", row.model_id, copyButton(row.model_id)],
  ].filter(([, told]) => told);
}
