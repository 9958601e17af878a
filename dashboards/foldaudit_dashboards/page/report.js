// The report's behaviour. Names from the study reach the page only as text, never as HTML.
// The function keeps our names apart from the short global ones of the Vega bundle.
(async function () {
  "use strict";

  const MOST_BUTTONS = 4;
  const overview = document.getElementById("overview");
  const targetPages = [...document.querySelectorAll("main.target")];
  const isSimulated = Boolean(document.body.dataset.simulated);
  const shared = await unpack(overview);
  const palette = new Map(shared.palette);
  const drawn = new Set();
  let viewer; // one for all targets: a browser allows few WebGL contexts
  const viewerBox = element("div", { className: "viewer" });

  function element(tag, properties = {}, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  function withCode(text) {
    return text.split("`").map((part, index) => (index % 2 ? element("code", {}, part) : part));
  }

  function button(label, onclick) {
    return element("button", { type: "button", onclick }, label);
  }

  async function unpack(page) {
    const bytes = Uint8Array.from(atob(page.dataset.packed), (letter) => letter.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Response(stream).json();
  }

  function openTarget(name) {
    const page = targetPages.find((each) => each.dataset.target === name);
    if (page) location.hash = page.id;
  }

  function variantPicker(variants, show) {
    if (variants.length > MOST_BUTTONS) {
      const options = variants.map((variant) => element("option", {}, variant.label));
      const onchange = (event) => show(variants[event.target.selectedIndex]);
      return [element("select", { onchange, ariaLabel: "What to show" }, ...options)];
    }
    const buttons = variants.map((variant) =>
      button(variant.label, (event) => {
        for (const each of buttons) each.ariaPressed = each === event.target;
        show(variant);
      }),
    );
    buttons[0].ariaPressed = true;
    return variants[0].label ? buttons : [];
  }

  async function addFigure(holder, figure, datasets) {
    const box = element("figure", {}, element("h2", {}, figure.title));
    box.dataset.name = figure.name;
    holder.append(box);
    if (!figure.variants.length) {
      box.className = "empty";
      box.append(element("figcaption", {}, ...withCode(`No data. This needs ${figure.needs}.`)));
      return;
    }
    const chart = element("div", { className: "chart" });
    const sql = element("pre", { hidden: true }, `-- Figure "${figure.name}"\n${figure.sql}`);
    let embedded;

    async function show(variant) {
      embedded?.finalize();
      // The label goes into the chart, so that it stays on a saved one.
      const title = isSimulated && { text: "Simulated data", orient: "bottom", anchor: "end", fontSize: 10, color: "#7b8794" };
      const size = { width: "container", autosize: { type: "fit-x", contains: "padding" } };
      if (variant.spec.usermeta?.isSquare) {
        size.height = Math.min(holder.clientWidth, chart.clientWidth, 520) - 50;
        chart.style.maxWidth = "520px";
      }
      const spec = { ...variant.spec, ...size, ...(title ? { title } : {}), datasets, config: shared.config };
      embedded = await vegaEmbed(chart, spec, { actions: false, renderer: "svg" });
      embedded.view.addEventListener("click", (_, item) => openTarget(item?.datum?.target));
    }

    async function save(format) {
      const href = await embedded.view.toImageURL(format, format === "png" ? 3 : 1);
      element("a", { href, download: `${figure.name}.${format}` }).click();
    }

    const actions = [
      button("Show SQL", () => (sql.hidden = !sql.hidden)),
      button("Save SVG", () => save("svg")),
      button("Save PNG", () => save("png")),
    ];
    box.append(
      element("figcaption", {}, figure.caption),
      element("div", { className: "controls" }, ...variantPicker(figure.variants, show)),
      chart,
      element("div", { className: "actions" }, ...actions),
      sql,
    );
    await show(figure.variants[0]);
  }

  function addMolecules(holder, molecules) {
    const caption = molecules.length
      ? "Superposed on the first reference, with the region in each state's colour; models are thin. Drag to turn."
      : "No data. This needs a resolved target with states, and the lake beside the warehouse.";
    const box = element("figure", { className: molecules.length ? "molecules" : "empty" });
    const controls = element("div", { className: "controls" });
    box.append(element("h2", {}, "References and best models"), element("figcaption", {}, caption), controls);
    holder.firstElementChild.after(box);
    for (const molecule of molecules) {
      const toggle = element("input", { type: "checkbox", checked: true, onchange: () => box.showMolecules(false) });
      const name = element("span", { className: "state" }, `${molecule.role}, ${molecule.state}`);
      name.style.setProperty("--colour", palette.get(molecule.state));
      controls.append(element("label", { title: molecule.name }, toggle, " ", name));
      molecule.toggle = toggle;
    }
    box.showMolecules = (isZoomed) => showMolecules(box, molecules, isZoomed);
  }

  function showMolecules(box, molecules, isZoomed) {
    if (!document.createElement("canvas").getContext("webgl")) {
      box.querySelector("figcaption").textContent = "The 3D view needs WebGL, which this browser has turned off.";
      return;
    }
    box.append(viewerBox);
    viewer ??= $3Dmol.createViewer(viewerBox, { backgroundColor: "white", antialias: true });
    viewer.clear();
    for (const molecule of molecules.filter((each) => each.toggle.checked)) {
      const model = viewer.addModel(molecule.pdb, "pdb");
      const color = palette.get(molecule.state);
      const shape = molecule.role === "Reference" ? { arrows: true } : { style: "trace", thickness: 0.18 };
      const sticks = molecule.hasSideChains ? { stick: { color, radius: molecule.role === "Reference" ? 0.3 : 0.12 } } : {};
      model.setStyle({}, { cartoon: { ...shape, color: "#d5dae0" } });
      model.setStyle({ resi: molecule.region }, { cartoon: { ...shape, color }, ...sticks });
    }
    viewer.resize();
    if (isZoomed) viewer.zoomTo();
    viewer.render();
  }

  async function route() {
    const page = targetPages.find((each) => `#${each.id}` === location.hash) ?? overview;
    for (const each of [overview, ...targetPages]) each.hidden = each !== page;
    if (location.hash !== "#targets") scrollTo(0, 0);
    if (drawn.has(page)) {
      dispatchEvent(new Event("resize")); // charts that were hidden have lost their width
    } else {
      drawn.add(page);
      const data = page === overview ? shared : await unpack(page);
      const holder = page.querySelector(".figures");
      await Promise.all(data.figures.map((figure) => addFigure(holder, figure, data.datasets)));
      if (data.molecules) addMolecules(holder, data.molecules);
    }
    if (!page.hidden) page.querySelector(".molecules")?.showMolecules(true);
    if (location.hash === "#targets") document.getElementById("targets").scrollIntoView();
    page.dataset.drawn = "yes";
  }

  function sortBy(heading) {
    const direction = heading.ariaSort === "ascending" ? -1 : 1;
    for (const each of heading.parentElement.children) each.ariaSort = null;
    heading.ariaSort = direction > 0 ? "ascending" : "descending";
    const body = heading.closest("table").tBodies[0];
    const compare = (a, b) =>
      a.dataset.value ? a.dataset.value - b.dataset.value : a.textContent.localeCompare(b.textContent, "en", { numeric: true });
    const column = heading.cellIndex;
    body.append(...[...body.rows].sort((a, b) => direction * compare(a.cells[column], b.cells[column])));
  }

  for (const heading of overview.querySelectorAll("th")) heading.onclick = () => sortBy(heading);
  document.getElementById("search").oninput = (event) => {
    const wanted = event.target.value.trim().toLowerCase();
    for (const row of overview.querySelector("tbody").rows) row.hidden = !row.textContent.toLowerCase().includes(wanted);
  };
  addEventListener("hashchange", route);
  await route();
})();
