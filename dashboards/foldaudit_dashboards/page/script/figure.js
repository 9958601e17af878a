// A figure: its chart and variants, its query, and the ways to save it.

import { button, choice, copyButton, element } from "dom.js";
import { saveCsv, saveFile } from "saving.js";
import { fitted } from "specs.js";

const SAVED_WIDTH = 640;
const EMBEDDING = { actions: false, renderer: "svg" };

export class Figure {
  #described;
  #datasets;
  #target;
  #onClick;
  #variant;
  #chart = element("div", { className: "chart" });
  #embedded;
  #drawnWidth;
  #drawing = Promise.resolve();
  #signals = {};

  /** `onClick` is given the row of a mark. `target` is left out for a figure of the whole study. */
  constructor(described, datasets, onClick, target) {
    [this.#described, this.#datasets, this.#onClick, this.#target] = [described, datasets, onClick, target];
    [this.#variant] = described.variants;
    this.name = described.name;
    this.box = element(
      "figure",
      {},
      element("h2", {}, described.title),
      element("figcaption", {}, described.caption),
      described.variants.length > 1 && element("div", { className: "controls" }, this.#variantChoice()),
      this.#chart,
      ...this.#actions(),
    );
    this.box.dataset.name = this.name;
    new ResizeObserver(() => {
      const width = this.#chart.clientWidth;
      if (width && this.#drawnWidth && width !== this.#drawnWidth) this.draw();
    }).observe(this.#chart);
  }

  /** Drawings take turns, since each replaces the one before. */
  draw() {
    this.#drawnWidth = this.#chart.clientWidth || SAVED_WIDTH;
    this.#drawing = this.#drawing.then(async () => {
      this.#embedded?.finalize();
      this.#embedded = await this.#embed(this.#chart, this.#drawnWidth);
      this.#embedded.view.addEventListener("click", (_, item) => item?.datum && this.#onClick(item.datum));
    });
    return this.#drawing;
  }

  /** Set parameters of the chart. They hold for its other variants too. */
  async set(signals) {
    Object.assign(this.#signals, signals);
    await this.#drawing;
    await this.#applySignals(this.#embedded.view);
  }

  async #embed(holder, width, heading) {
    const embedded = await vegaEmbed(holder, fitted(this.#variant.spec, this.#datasets, width, heading), EMBEDDING);
    await this.#applySignals(embedded.view);
    return embedded;
  }

  #applySignals(view) {
    for (const [name, value] of Object.entries(this.#signals)) view.signal(name, value);
    return view.runAsync();
  }

  #variantChoice() {
    const { variants } = this.#described;
    return choice("What to show", variants.map((each) => each.label), (index) => {
      this.#variant = variants[index];
      this.draw();
    });
  }

  #actions() {
    const { sql, rows } = this.#described;
    const query = element(
      "div",
      { hidden: true },
      element("div", { className: "actions" }, `The figure "${this.name}".`, copyButton(sql, "Copy the query"), copyButton(asCommand(sql), "Copy as a command")),
      element("pre", {}, sql),
    );
    const actions = [
      button("Save CSV", () => saveCsv(this.#datasets[rows], this.name, this.#target)),
      button("Save SVG", () => this.#savePicture("svg")),
      button("Save PNG", () => this.#savePicture("png")),
      button("Show SQL", () => (query.hidden = !query.hidden)),
    ];
    return [element("div", { className: "actions" }, ...actions), query];
  }

  async #savePicture(format) {
    const about = [this.#target, this.#variant.label, this.#signals.method].filter(Boolean);
    const embedded = await this.#embed(element("div"), SAVED_WIDTH, [this.#described.title, about.join(" · ")]);
    saveFile(await embedded.view.toImageURL(format, format === "png" ? 3 : 1), format, this.name, ...about);
    embedded.finalize();
  }
}

function asCommand(sql) {
  return `foldaudit sql . '${sql.replaceAll("'", `'\\''`)}'`;
}
