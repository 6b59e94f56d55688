// Makes each flame graph zoom and search. It redraws the boxes from the tree that the SVG carries, so that
// zooming reveals frames that were too narrow to draw, and searching counts them.
(() => {
  "use strict";

  /**
   * What engine/draw/flame_data.c says about the boxes.
   * @typedef {object} Key
   * @property {number} fields how many of depth, frame, weight, samples and weight before each box has
   * @property {number} whole the weight of the profile
   * @property {number} wholeBefore the weight of the base, or 0
   * @property {number} factor a weight times this is in base units
   * @property {[string, number][]} scales units and their sizes, smallest first
   * @property {number[]} steps the changes of share at which red or blue deepens
   * @property {number} narrowest the share of the width under which a box is not drawn
   * @property {number} mostRows
   * @property {boolean} pruned whether the lightest boxes were left out
   * @property {string[]} frames the name and the shade of each frame, in turn
   */
  /** @typedef {{box: number, row: number, left: number, width: number}} Placed */

  const SVG = "http://www.w3.org/2000/svg";
  const HTML = "http://www.w3.org/1999/xhtml";
  const ROW_PX = 20;
  const BASELINE_PX = 14;
  const INSET_PX = 4;
  const DETAILS_PX = 40;
  const USUAL_CALLERS = 16;
  const NONE = -1;
  const HINT = "Click a frame to zoom in.";

  /**
   * @param {string} namespace
   * @param {string} name
   * @param {Record<string, string | number>} attributes
   * @param {(Node | string)[]} children
   */
  function make(namespace, name, attributes, ...children) {
    const element = document.createElementNS(namespace, name);
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
    element.append(...children);
    return element;
  }

  /** @param {Element} svg @param {string} name */
  const part = (svg, name) => /** @type {SVGSVGElement} */ (svg.querySelector(`.flame-${name}`));

  const digits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
  const units = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
  /** @param {number} number */
  const numeral = (number) => (number < 100 ? digits : units).format(number);

  /** @param {number} share */
  function percent(share) {
    if (share > 0 && share < 0.0001) return "<0.01%";
    return `${(100 * share).toFixed(share > 0 && share < 0.01 ? 2 : 1)}%`;
  }

  /** The boxes, depth first: those from `box` up to `end[box]` are its subtree. */
  class Tree {
    /** @param {Element} svg */
    constructor(svg) {
      /** @type {Key} */
      this.key = JSON.parse(part(svg, "key").textContent);
      /** @type {number[]} */
      const differences = JSON.parse(part(svg, "data").textContent);
      const fields = this.key.fields;
      const count = (this.count = differences.length / fields);
      /** @param {number} field */
      const column = (field) => {
        const numbers = new Float64Array(count);
        for (let box = 0, sum = 0; field < fields && box < count; box++)
          numbers[box] = sum += differences[box * fields + field];
        return numbers;
      };
      this.depth = column(0);
      this.frame = column(1);
      this.weight = column(2);
      this.samples = column(3);
      this.before = column(4);
      this.parent = new Int32Array(count);
      this.end = new Int32Array(count).fill(count);
      for (let box = 0; box < count; box++) {
        let open = box - 1;
        for (; open !== NONE && this.depth[open] >= this.depth[box]; open = this.parent[open]) this.end[open] = box;
        this.parent[box] = open;
      }
    }

    /** @param {number} box */
    name(box) {
      return this.key.frames[2 * this.frame[box]];
    }

    /** Its share of the profile or, if it vanished, of the base. @param {number} box */
    width(box) {
      return this.weight[box] ? this.weight[box] / this.key.whole : this.before[box] / this.key.wholeBefore;
    }

    /** @param {number} box */
    change(box) {
      return this.weight[box] / this.key.whole - this.before[box] / this.key.wholeBefore;
    }

    /** @param {number} box */
    shade(box) {
      if (!this.key.wholeBefore) return this.key.frames[2 * this.frame[box] + 1];
      if (!this.weight[box]) return "vanished";
      const change = this.change(box);
      const step = this.key.steps.filter((least) => Math.abs(change) >= least).length;
      return step ? (change < 0 ? "shrank" : "grew") + step : "same";
    }

    /** Its name and its numbers, in the words of the tooltips that it came with. @param {number} box */
    describe(box) {
      const { frames, factor, scales, whole, wholeBefore } = this.key;
      const kind = frames[2 * this.frame[box] + 1];
      const amount = this.weight[box] * factor;
      const [unit, size] = scales.filter(([, size]) => size <= (amount || 1)).pop() ?? scales[0];
      const facts = [`${numeral(amount / size)}\u00a0${unit}`.trim(), percent(this.weight[box] / whole)];
      const samples = this.samples[box];
      if (samples) facts.push(`${numeral(samples)} sample${samples === 1 ? "" : "s"}`);
      if (wholeBefore) {
        const points = 100 * this.change(box);
        const signed = (points < 0 ? "−" : "+") + Math.abs(points).toFixed(1);
        facts.push(`was ${percent(this.before[box] / wholeBefore)} (${signed} points)`);
      }
      const plain = kind.startsWith("warm") || this.depth[box] === 0;
      return [this.name(box) + (plain ? "" : ` (${kind})`), facts.join(" · ")];
    }

    /**
     * The boxes to draw when `top` fills the width; NONE stands for all the roots.
     * @param {number} top
     */
    place(top) {
      const [first, end] = top === NONE ? [0, this.count] : [top, this.end[top]];
      let across = 0;
      for (let root = first; root < end; root = this.end[root]) across += this.width(root);
      /** @type {Placed[]} */
      const placed = [];
      const nextLeft = [0];
      let tooDeep = false;
      for (let box = first; box < end; ) {
        const row = this.depth[box] - this.depth[first];
        const width = this.width(box) / across;
        const left = (nextLeft[row + 1] = nextLeft[row]);
        nextLeft[row] += width;
        const wide = width >= this.key.narrowest;
        const low = row < this.key.mostRows;
        if (wide && low) placed.push({ box, row, left, width });
        tooDeep ||= wide && !low;
        box = wide && low ? box + 1 : this.end[box];
      }
      return { placed, tooDeep };
    }

    /**
     * For each frame, whether its name contains `query`. If none does, `query` is a regular expression.
     * @param {string} query
     */
    match(query) {
      const names = this.key.frames.filter((_, index) => index % 2 === 0);
      const lowered = query.toLowerCase();
      const literal = names.map((name) => name.toLowerCase().includes(lowered));
      if (literal.includes(true)) return literal;
      try {
        const pattern = new RegExp(query, "i");
        return names.map((name) => pattern.test(name));
      } catch {
        return literal;
      }
    }

    /**
     * The share of the profile in stacks with a matching frame, each counted once; null if no box matches.
     * @param {boolean[]} matches
     */
    matchedShare(matches) {
      let weight = null;
      for (let box = 0; box < this.count; ) {
        const matched = this.depth[box] > 0 && matches[this.frame[box]];
        if (matched) weight = (weight ?? 0) + this.weight[box];
        box = matched ? this.end[box] : box + 1;
      }
      return weight === null ? null : weight / this.key.whole;
    }
  }

  const ruler = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));

  /** `name`, or as much of it as fits with an ellipsis. @param {string} name @param {number} roomPx */
  function fit(name, roomPx) {
    if (roomPx < 16) return "";
    const start = name.slice(0, roomPx / 2);
    if (start === name && ruler.measureText(name).width <= roomPx) return name;
    const characters = [...start];
    /** @param {number} count */
    const cut = (count) => `${characters.slice(0, count).join("")}…`;
    let fitting = 0;
    for (let tooMany = characters.length; tooMany - fitting > 1; ) {
      const count = (fitting + tooMany) >> 1;
      if (ruler.measureText(cut(count)).width <= roomPx) fitting = count;
      else tooMany = count;
    }
    return fitting < 2 ? "" : cut(fitting);
  }

  class Viewer {
    /** The box that fills the width. */
    top = NONE;
    /** The box that the keyboard is on. */
    current = 0;
    /** @type {boolean[]} */
    matches = [];
    /** @type {Map<Element, Placed>} */
    drawn = new Map();

    /** @param {SVGSVGElement} svg */
    constructor(svg) {
      this.svg = svg;
      this.tree = new Tree(svg);
      this.boxes = part(svg, "boxes");
      this.leastRows = this.boxes.height.baseVal.value / ROW_PX;
      this.search = /** @type {HTMLInputElement} */ (
        make(HTML, "input", { type: "search", placeholder: "Search", "aria-label": "Search function names" })
      );
      this.search.title = "Part of a name, or a regular expression";
      this.matched = make(HTML, "output", {});
      this.resetButton = make(HTML, "button", { type: "button" }, "Reset");
      this.name = make(HTML, "b", {});
      this.facts = make(HTML, "span", {}, HINT);
      this.details = make(HTML, "div", { class: "flame-details" }, this.name, this.facts);
      this.footer = make(SVG, "foreignObject", { width: "100%", height: DETAILS_PX }, this.details);
      this.addControls();
      this.listen();
      this.draw();
    }

    addControls() {
      const bar = part(this.svg, "bar");
      const summary = make(HTML, "span", {}, bar.textContent);
      const tools = make(HTML, "div", { class: "flame-tools" }, summary, this.matched, this.resetButton, this.search);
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
      const boxAt = (event) => this.drawn.get(/** @type {Element} */ (event.target).closest("svg") ?? this.svg)?.box;
      this.boxes.addEventListener("click", (event) => this.zoom(boxAt(event)));
      this.boxes.addEventListener("pointerover", (event) => this.show(boxAt(event)));
      this.boxes.addEventListener("pointerleave", () => this.show(this.top === NONE ? undefined : this.top));
      this.boxes.addEventListener("focus", () => this.show(this.current, "polite"));
      this.svg.addEventListener("keydown", (event) => this.press(event));
      this.search.addEventListener("input", () => this.find());
      this.resetButton.addEventListener("click", () => {
        this.reset();
        this.boxes.focus({ preventScroll: true });
      });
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
      const { fontSize, fontFamily } = getComputedStyle(svg);
      ruler.font = `${fontSize} ${fontFamily}`;
      const elements = document.createDocumentFragment();
      this.drawn.clear();
      for (const one of placed) {
        const element = this.drawBox(one, (rows - 1 - callerRows - one.row) * ROW_PX, one.width * widthPx);
        this.drawn.set(elements.appendChild(element), one);
      }
      this.boxes.replaceChildren(elements);

      const bottom = this.boxes.y.baseVal.value + rows * ROW_PX;
      this.boxes.setAttribute("height", String(rows * ROW_PX));
      this.footer.setAttribute("y", String(bottom));
      svg.setAttribute("height", String(bottom + DETAILS_PX));
      svg.querySelector(".flame-deeper")?.setAttribute("visibility", tooDeep ? "visible" : "hidden");
      this.mark();
    }

    /** @param {Placed} placed @param {number} y @param {number} widthPx */
    drawBox({ box, row, left, width }, y, widthPx) {
      const shade = this.tree.shade(box) + (row < 0 ? " below" : "");
      const label = fit(this.tree.name(box), widthPx - 2 * INSET_PX);
      return make(
        SVG,
        "svg",
        { class: shade, x: `${100 * left}%`, y, width: `${100 * width}%`, height: ROW_PX },
        make(SVG, "title", {}, this.tree.describe(box).join("\n")),
        make(SVG, "rect", { width: "100%", height: ROW_PX - 1 }),
        label && make(SVG, "text", { x: INSET_PX, y: BASELINE_PX }, label),
      );
    }

    mark() {
      for (const [element, { box }] of this.drawn) {
        element.classList.toggle("match", this.tree.depth[box] > 0 && this.matches[this.tree.frame[box]] === true);
        element.classList.toggle("current", box === this.current);
      }
      this.resetButton.toggleAttribute("disabled", this.top === NONE && !this.search.value);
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
      this.draw();
      this.show(box, "polite");
    }

    find() {
      const query = this.search.value;
      this.matches = query ? this.tree.match(query) : [];
      const share = this.tree.matchedShare(this.matches);
      const least = this.tree.key.pruned ? "at least " : "";
      this.matched.textContent = share !== null ? `${least}${percent(share)} matched` : query && "no match";
      this.svg.classList.toggle("flame-searching", share !== null);
      this.mark();
    }

    reset() {
      this.search.value = "";
      this.top = NONE;
      this.current = 0;
      this.draw();
      this.find();
      this.show(undefined);
    }

    /** Up goes to the widest callee, down to the caller, and sideways along the row. @param {string} key */
    neighbour(key) {
      const { tree, current } = this;
      const drawn = [...this.drawn.values()].map(({ box }) => box);
      const row = drawn.filter((box) => tree.depth[box] === tree.depth[current]);
      if (key === "ArrowLeft") return row[row.indexOf(current) - 1];
      if (key === "ArrowRight") return row[row.indexOf(current) + 1];
      if (key === "ArrowDown") return drawn.find((box) => box === tree.parent[current]);
      return drawn.filter((box) => tree.parent[box] === current).sort((a, b) => tree.width(b) - tree.width(a))[0];
    }

    /** @param {KeyboardEvent} event */
    press(event) {
      const { key } = event;
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      if (key === "Escape") {
        this.reset();
        this.boxes.focus({ preventScroll: true });
      } else if (event.target !== this.boxes) {
        return;
      } else if (key === "/") {
        this.search.focus();
      } else if (key === "Enter" || key === " ") {
        this.zoom(this.current);
      } else if (key.startsWith("Arrow")) {
        this.current = this.neighbour(key) ?? this.current;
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
})();
