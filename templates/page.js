// What the page does beyond what it is: copy buttons, sorting, the reader's place in the contents, and the theme.
// It may run again when a part of the page has been replaced.

/**
 * @param {string} className
 * @param {string} label
 */
function makeButton(className, label) {
  return Object.assign(document.createElement("button"), { type: "button", className, textContent: label });
}

/** @param {Element} code */
function addCopyButton(code) {
  if (code.parentElement?.previousElementSibling?.matches(".copy")) return;
  const button = makeButton("copy", "Copy");
  button.ariaLive = "polite";
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent ?? "");
      button.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(code);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
  code.parentElement?.before(button);
}

/** What the units that are typed in a Markdown table stand for. @type {Record<string, number>} */
const UNIT_SIZES = {
  ...{ ns: 1e-9, us: 1e-6, µs: 1e-6, μs: 1e-6, ms: 1e-3, min: 60, h: 3600, "%": 0.01 },
  ...{ k: 1e3, M: 1e6, G: 1e9, kB: 1e3, MB: 1e6, GB: 1e9, TB: 1e12, kbit: 1e3, Mbit: 1e6, Gbit: 1e9 },
  ...{ KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30, TiB: 2 ** 40, kHz: 1e3, MHz: 1e6, GHz: 1e9 },
};

/** The exact number of a computed cell, the quantity that a typed one starts with, or else NaN. @param {HTMLElement} cell */
function numberIn(cell) {
  if (cell.dataset.value) return Number(cell.dataset.value.replace("inf", "Infinity"));
  const text = cell.textContent.trim().replace("−", "-");
  const [, digits, unit] = text.match(/^([-+]?\d[\d,]*(?:\.\d+)?(?:e[-+]?\d+)?)(?![-:\d])\s*([\p{L}%]*)/u) ?? [];
  return digits ? Number(digits.replaceAll(",", "")) * (UNIT_SIZES[unit] ?? 1) : NaN;
}

/**
 * Cells that are not numbers come after those that are, in either direction.
 * @param {HTMLTableRowElement[]} rows @param {number} column @param {number} sign
 */
function sortedRows(rows, column, sign) {
  const words = new Intl.Collator(undefined, { numeric: true });
  return rows
    .map((row) => ({ row, number: numberIn(row.cells[column]), text: row.cells[column].textContent }))
    .sort((a, b) => {
      if (isNaN(a.number) !== isNaN(b.number)) return isNaN(a.number) ? 1 : -1;
      return sign * (isNaN(a.number) ? words.compare(a.text, b.text) : a.number - b.number || 0);
    })
    .map(({ row }) => row);
}

/** A header sorts its table up, then down, then back to the author's order. @param {HTMLTableElement} table */
function makeSortable(table) {
  const headers = [...(table.tHead?.rows[0]?.cells ?? [])];
  const rows = [...(table.tBodies[0]?.rows ?? [])];
  if (headers[0]?.tabIndex === 0) return;
  if (rows.length < 2 || rows.some((row) => row.cells.length !== headers.length)) return;
  headers.forEach((header, column) => {
    const sort = () => {
      const order = header.ariaSort ? (header.ariaSort === "ascending" ? "descending" : null) : "ascending";
      for (const other of headers) other.ariaSort = other === header ? order : null;
      table.tBodies[0].append(...(order ? sortedRows(rows, column, order === "ascending" ? 1 : -1) : rows));
    };
    header.tabIndex = 0;
    header.title ||= "Sort the rows shown";
    header.addEventListener("click", sort);
    header.addEventListener("keydown", (event) => {
      if (event.target !== header || (event.key !== "Enter" && event.key !== " ")) return;
      event.preventDefault();
      sort();
    });
  });
}

function followSections() {
  const links = [...document.querySelectorAll(".contents a")];
  const headings = links.map((link) => document.getElementById(link.getAttribute("href")?.slice(1) ?? ""));
  const mark = () => {
    const passed = headings.filter((heading) => heading && heading.getBoundingClientRect().top < innerHeight / 3);
    links.forEach((link, index) => (link.ariaCurrent = index === passed.length - 1 ? "location" : null));
  };
  onscroll = mark;
  mark();
}

function addThemeButton() {
  if (document.querySelector("header > .theme")) return;
  const root = document.documentElement;
  const button = makeButton("theme", "◐");
  button.title = button.ariaLabel = "Switch between light and dark";
  button.addEventListener("click", () => {
    const now = root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
    root.dataset.theme = now === "dark" ? "light" : "dark";
  });
  document.querySelector("header")?.append(button);
}

/** Tells the print style how narrow each table and formula can be, and how tall each flame graph is, since paper does not scroll. */
function measureForPrint() {
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  const wide = "table:not(.heat *), .calculation > *, math[display=block]:not(.calculation *)";
  const folded = [...document.querySelectorAll("details:not([open])")];
  for (const details of folded) details.toggleAttribute("open");
  for (const element of document.querySelectorAll(wide)) {
    const { style } = /** @type {HTMLElement} */ (element);
    style.width = "min-content";
    style.setProperty("--least-rems", String(Math.max(element.scrollWidth / rem, 1)));
    style.width = "";
  }
  for (const flame of /** @type {NodeListOf<SVGSVGElement>} */ (document.querySelectorAll("svg.flame")))
    flame.style.setProperty("--height-px", flame.getAttribute("height"));
  for (const details of folded) details.toggleAttribute("open");
}

onbeforeprint = measureForPrint;
document.querySelectorAll(".listing > pre > code").forEach(addCopyButton);
for (const table of document.querySelectorAll("table")) if (!table.closest(".heat, .flame")) makeSortable(table);
followSections();
addThemeButton();
