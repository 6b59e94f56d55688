// The parts of a flame graph's viewer that stand alone: elements, labels and the table of functions.
/* global percent */
/* exported SVG, makeControl, fit, FunctionTable */

const SVG = "http://www.w3.org/2000/svg";
const HTML = "http://www.w3.org/1999/xhtml";
const TABLE_ROWS = 10;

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

/** @param {string} label @param {() => void} action */
function makeControl(label, action) {
  const button = make(HTML, "button", { type: "button" }, label);
  button.addEventListener("click", action);
  return button;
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

/** @typedef {{title: string, rank: (cost: Cost) => number, text: (cost: Cost) => string}} CostColumn */

/** @param {Tree} tree @returns {CostColumn[]} */
function costColumns(tree) {
  const { whole, wholeBefore, par, absolute } = tree.key;
  /** @param {number} weight */
  const text = (weight) => (absolute ? tree.amount(weight) : percent(weight / whole));
  /** @param {Cost} cost */
  const change = (cost) => cost.self / whole - cost.before / par;
  /** @type {CostColumn[]} */
  const columns = [
    { title: "Change", rank: (cost) => Math.abs(change(cost)), text: (cost) => tree.signed(change(cost)) },
    { title: "Was", rank: (cost) => cost.before, text: (cost) => tree.earlier(cost.before) },
    { title: "Self", rank: (cost) => cost.self, text: (cost) => text(cost.self) },
    { title: "Total", rank: (cost) => cost.total, text: (cost) => text(cost.total) },
  ];
  return wholeBefore ? columns : columns.slice(2);
}

/** Sorts and filters all the functions of the profile, but makes elements only for the first few. */
class FunctionTable {
  /** @type {Cost[]} */
  costs = [];
  /** The column to sort by; the names are -1. */
  sorted = 0;
  descending = true;

  /** @param {Tree} tree @param {(name: string) => void} choose */
  constructor(tree, choose) {
    this.choose = choose;
    this.columns = costColumns(tree);
    this.headers = ["Function", ...this.columns.map(({ title }) => title)].map((title, index) =>
      make(HTML, "th", { scope: "col" }, makeControl(title, () => this.sortBy(index - 1))),
    );
    this.body = make(HTML, "tbody", {});
    this.caption = make(HTML, "caption", {});
    const head = make(HTML, "thead", {}, make(HTML, "tr", {}, ...this.headers));
    this.element = make(HTML, "table", { class: "flame-table" }, this.caption, head, this.body);
  }

  /** @param {number} column */
  sortBy(column) {
    this.descending = column === this.sorted ? !this.descending : column >= 0;
    this.sorted = column;
    this.fill(this.costs);
  }

  /** @param {Cost[]} costs */
  fill(costs) {
    this.costs = costs;
    const rank = this.columns[this.sorted]?.rank;
    const sign = this.descending ? -1 : 1;
    const order = [...costs].sort((a, b) => sign * (rank ? rank(a) - rank(b) : a.name.localeCompare(b.name)));
    const rows = order.slice(0, TABLE_ROWS).map((cost) => {
      const name = make(HTML, "td", { title: cost.name }, makeControl(cost.name, () => this.choose(cost.name)));
      return make(HTML, "tr", {}, name, ...this.columns.map(({ text }) => make(HTML, "td", {}, text(cost))));
    });
    this.body.replaceChildren(...rows);
    const count = costs.length.toLocaleString("en");
    this.caption.textContent = `${rows.length} of ${count} functions, over the whole profile. Search to narrow them.`;
    const direction = this.descending ? "descending" : "ascending";
    this.headers.forEach((header, index) => (header.ariaSort = index - 1 === this.sorted ? direction : null));
  }
}
