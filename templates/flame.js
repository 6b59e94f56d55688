// Makes each flame graph zoom and search. It redraws the boxes from the tree that the SVG carries, so that
// zooming reveals frames that were too narrow to draw, and searching counts them.
/* global Tree, NONE, part, percent, SVG, HTML, make, makeControl, ruler, fit, FunctionTable */

const ROW_PX = 20;
const BASELINE_PX = 14;
const INSET_PX = 4;
/** A narrower box has no label to clip, and is a bare <rect>: that is much quicker to draw, and most boxes are such. */
const SLIVER_PX = 16;
const USUAL_CALLERS = 16;
/** In a picture with more boxes than this, each gets its tooltip only when the pointer reaches it. */
const MOST_TOOLTIPS = 300;
const HINT = "Click a frame to zoom in.";

/** @typedef {"Reverse" | "Callers" | "Callees"} View */

class Viewer {
  /** The box that fills the width. */
  top = NONE;
  /** The box that the keyboard is on. */
  current = 0;
  /** @type {boolean[]} */
  matches = [];
  /** @type {Map<Element, Placed>} */
  drawn = new Map();
  /** How the stacks are regrouped, if they are. @type {View | undefined} */
  view;
  /** The function whose callers or callees can be shown. @type {string | undefined} */
  chosen;

  /** @param {SVGSVGElement} svg */
  constructor(svg) {
    this.svg = svg;
    this.tree = this.original = Tree.read(svg);
    this.icicle = this.tree.key.icicle;
    this.boxes = part(svg, "boxes");
    this.leastRows = this.boxes.height.baseVal.value / ROW_PX;
    this.search = /** @type {HTMLInputElement} */ (
      make(HTML, "input", { type: "search", placeholder: "Search", "aria-label": "Search function names" })
    );
    this.search.title = "Part of a name, or a regular expression";
    this.matched = make(HTML, "output", {});
    this.resetButton = makeControl("Reset", () => this.reset());
    this.summary = make(HTML, "span", {}, part(svg, "bar").textContent);
    this.table = new FunctionTable(this.tree, (name) => this.choose(name));
    this.buttons = {
      Icicle: makeControl("Icicle", () => this.flip()),
      Reverse: makeControl("Reverse", () => this.toggle("Reverse")),
      Callers: makeControl("Callers", () => this.toggle("Callers")),
      Callees: makeControl("Callees", () => this.toggle("Callees")),
      Table: makeControl("Table", () => this.toggleTable()),
    };
    this.name = make(HTML, "b", {});
    this.facts = make(HTML, "span", {}, HINT);
    this.details = make(HTML, "div", { class: "flame-details" }, this.name, this.facts);
    this.panel = make(HTML, "div", { class: "flame-panel" });
    this.footer = make(SVG, "foreignObject", { width: "100%" }, this.panel);
    this.addControls();
    this.listen();
    this.draw();
  }

  /** A differential or reversed graph does not carry what regrouping needs. */
  get canRegroup() {
    return !this.original.key.wholeBefore && !this.original.key.reversed;
  }

  addControls() {
    const bar = part(this.svg, "bar");
    const { Icicle, Table } = this.buttons;
    const views = this.canRegroup ? Object.values(this.buttons) : [Icicle, Table];
    this.panel.append(this.details, make(HTML, "div", { class: "flame-tools flame-views" }, ...views));
    const tools = make(HTML, "div", { class: "flame-tools" }, this.summary, this.matched, this.resetButton);
    tools.append(this.search);
    const band = { width: "100%", y: bar.y.baseVal.value, height: bar.height.baseVal.value };
    bar.after(make(SVG, "foreignObject", band, tools));
    this.boxes.after(this.footer);
    this.svg.classList.add("flame-live");
    this.svg.setAttribute("role", "group");
    this.boxes.setAttribute("tabindex", "0");
    this.boxes.setAttribute("role", "application");
    this.boxes.setAttribute("aria-label", "Frames. Arrows move, Enter zooms, Escape resets, slash searches.");
  }

  listen() {
    /** @param {Event} event */
    const elementAt = (event) => /** @type {Element} */ (event.target).closest(".flame-boxes > *");
    /** @param {Event} event */
    const boxAt = (event) => this.drawn.get(elementAt(event) ?? this.svg)?.box;
    this.boxes.addEventListener("click", (event) => this.zoom(boxAt(event)));
    this.boxes.addEventListener("pointerover", (event) => {
      this.addTooltip(elementAt(event), boxAt(event));
      this.show(boxAt(event));
    });
    this.boxes.addEventListener("pointerleave", () => this.show(this.top === NONE ? undefined : this.top));
    this.boxes.addEventListener("focus", () => this.show(this.current, "polite"));
    this.svg.addEventListener("keydown", (event) => this.press(event));
    this.search.addEventListener("input", () => this.find());
    new ResizeObserver(() => {
      if (this.svg.clientWidth !== this.widthPx) requestAnimationFrame(() => this.draw());
    }).observe(this.svg);
  }

  draw() {
    const { tree, svg } = this;
    const { placed, tooDeep } = tree.place(this.top);
    const ownRows = placed.reduce((rows, { row }) => Math.max(rows, row + 1), 0);
    // The callers stay under the zoomed box, so long as they do not make the picture much taller.
    const callerRows = Math.min(tree.depth[this.top] ?? 0, Math.max(USUAL_CALLERS, this.leastRows - ownRows));
    for (let row = -1, box = this.top; row >= -callerRows; row--)
      placed.unshift({ box: (box = tree.parent[box]), row, left: 0, width: 1 });
    const rows = Math.max(this.leastRows, callerRows + ownRows);

    const widthPx = (this.widthPx = svg.clientWidth);
    const panelPx = this.panel.clientHeight;
    const { fontSize, fontFamily } = getComputedStyle(svg);
    ruler.font = `${fontSize} ${fontFamily}`;
    const elements = document.createDocumentFragment();
    this.drawn.clear();
    for (const one of placed) {
      const row = this.icicle ? callerRows + one.row : rows - 1 - callerRows - one.row;
      const element = this.drawBox(one, row * ROW_PX, one.width * widthPx);
      if (placed.length <= MOST_TOOLTIPS) this.addTooltip(element, one.box);
      this.drawn.set(elements.appendChild(element), one);
    }
    this.boxes.replaceChildren(elements);

    this.boxes.setAttribute("height", String(rows * ROW_PX));
    this.placeFooter(panelPx);
    svg.querySelector(".flame-deeper")?.setAttribute("visibility", tooDeep ? "visible" : "hidden");
    this.mark();
  }

  placeFooter(heightPx = this.panel.clientHeight) {
    const top = this.boxes.y.baseVal.value + this.boxes.height.baseVal.value;
    this.footer.setAttribute("y", String(top));
    this.footer.setAttribute("height", String(heightPx));
    this.svg.setAttribute("height", String(top + heightPx));
  }

  /** @param {Placed} placed @param {number} y @param {number} widthPx */
  drawBox({ box, row, left, width }, y, widthPx) {
    const shade = this.tree.shade(box) + (row < 0 ? " below" : "");
    if (widthPx < SLIVER_PX) {
      const painted = 100 * width * Math.max(1 - 1 / widthPx, 0.7);
      return make(SVG, "rect", { class: shade, x: `${100 * left}%`, y, width: `${painted}%`, height: ROW_PX - 1 });
    }
    const label = fit(this.tree.name(box), widthPx - 2 * INSET_PX);
    return make(
      SVG,
      "svg",
      { class: shade, x: `${100 * left}%`, y, width: `${100 * width}%`, height: ROW_PX },
      make(SVG, "rect", { width: "100%", height: ROW_PX - 1 }),
      ...(label ? [make(SVG, "text", { x: INSET_PX, y: BASELINE_PX }, label)] : []),
    );
  }

  /** @param {Element | null} element @param {number | undefined} box */
  addTooltip(element, box) {
    if (box === undefined || element?.querySelector("title")) return;
    element?.prepend(make(SVG, "title", {}, this.tree.describe(box).join("\n")));
  }

  mark() {
    for (const [element, { box }] of this.drawn) {
      element.classList.toggle("match", this.tree.depth[box] > 0 && this.matches[this.tree.frame[box]] === true);
      element.classList.toggle("current", box === this.current);
    }
    this.resetButton.toggleAttribute("disabled", this.top === NONE && !this.search.value && !this.view);
    const { Icicle, Table, ...views } = this.buttons;
    Icicle.ariaPressed = String(this.icicle);
    Table.ariaPressed = String(this.table.element.isConnected);
    for (const [view, button] of Object.entries(views)) button.ariaPressed = String(view === this.view);
    for (const button of [views.Callers, views.Callees]) {
      button.toggleAttribute("disabled", this.chosen === undefined);
      button.setAttribute("title", this.chosen === undefined ? "Click a frame first" : `Of ${this.chosen}`);
    }
  }

  /**
   * Fills the details line. A screen reader is told of the keyboard's moves, but not of the pointer's.
   * @param {number | undefined} box
   */
  show(box, live = "off") {
    this.details.setAttribute("aria-live", live);
    [this.name.textContent, this.facts.textContent] = box === undefined ? ["", HINT] : this.tree.describe(box);
  }

  /** @param {number | undefined} box */
  zoom(box) {
    if (box === undefined) return;
    const isWhole = this.tree.depth[box] === 0 && (this.top !== NONE || this.tree.end[0] === this.tree.count);
    this.top = isWhole ? NONE : box;
    this.current = box;
    if (this.tree.depth[box] > 0) this.chosen = this.tree.name(box);
    this.draw();
    this.show(box, "polite");
  }

  find() {
    const query = this.search.value;
    this.matches = query ? this.tree.match(query) : [];
    const found = query ? this.tree.matchedShare(this.matches) : null;
    const least = found?.exact ? "" : "at least ";
    this.matched.textContent = found ? `${least}${percent(found.share)} matched` : query && "no match";
    this.svg.classList.toggle("flame-searching", found !== null);
    this.fillTable();
    this.mark();
  }

  fillTable() {
    const { costs, key } = this.tree;
    if (this.table.element.isConnected) {
      const names = new Set(key.frames.filter((_, at) => at % 2 === 0 && this.matches[at / 2]));
      this.table.fill(this.search.value ? costs.filter(({ name }) => names.has(name)) : costs);
    }
    this.placeFooter();
  }

  toggleTable() {
    if (this.table.element.isConnected) this.table.element.remove();
    else this.panel.append(this.table.element);
    this.find();
  }

  flip() {
    this.icicle = !this.icicle;
    this.draw();
  }

  /** @param {View} view */
  toggle(view) {
    this.setView(view === this.view ? undefined : view);
  }

  /** A function was picked in the table. @param {string} name */
  choose(name) {
    this.chosen = name;
    if (this.canRegroup) return this.setView(this.view === "Callees" ? "Callees" : "Callers");
    this.search.value = name;
    this.find();
  }

  /** @param {View | undefined} view */
  setView(view) {
    const { original, chosen = "" } = this;
    if (view === "Callees") this.tree = original.callees(chosen);
    else this.tree = view ? original.callers(view === "Callers" ? chosen : undefined) : original;
    const what = view === "Reverse" ? "Reversed" : view && `${view} of ${chosen}`;
    const held = this.tree.key.pruned ? `, in the ${percent(this.tree.width(0))} that is carried` : "";
    this.summary.textContent = (what ? `${what}${held} · ` : "") + part(this.svg, "bar").textContent;
    this.view = view;
    this.top = NONE;
    this.current = 0;
    this.draw();
    this.find();
    this.show(undefined);
  }

  reset() {
    this.search.value = "";
    this.chosen = undefined;
    this.setView(undefined);
    this.boxes.focus({ preventScroll: true });
  }

  /** Away from the root is the widest callee, and towards it the caller. @param {string} key */
  neighbour(key) {
    const { tree, current } = this;
    const drawn = [...this.drawn.values()].map(({ box }) => box);
    const row = drawn.filter((box) => tree.depth[box] === tree.depth[current]);
    if (key === "ArrowLeft") return row[row.indexOf(current) - 1];
    if (key === "ArrowRight") return row[row.indexOf(current) + 1];
    if (key === (this.icicle ? "ArrowUp" : "ArrowDown")) return drawn.find((box) => box === tree.parent[current]);
    return drawn.filter((box) => tree.parent[box] === current).sort((a, b) => tree.width(b) - tree.width(a))[0];
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { key } = event;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (key === "Escape") {
      this.reset();
    } else if (event.target !== this.boxes) {
      return;
    } else if (key === "/") {
      this.search.focus();
    } else if (key === "Enter" || key === " ") {
      this.zoom(this.current);
    } else if (key.startsWith("Arrow")) {
      this.current = this.neighbour(key) ?? this.current;
      if (this.tree.depth[this.current] > 0) this.chosen = this.tree.name(this.current);
      this.mark();
      this.show(this.current, "polite");
      this.boxes.querySelector(".current")?.scrollIntoView({ block: "nearest" });
    } else {
      return;
    }
    event.preventDefault();
  }
}

function start() {
  for (const svg of document.querySelectorAll("svg.flame:not(.flame-live)"))
    new Viewer(/** @type {SVGSVGElement} */ (svg));
}

if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
else start();
