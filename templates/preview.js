// Keeps the page that `perfnote preview` serves up to date. Only the parts whose markup has changed are replaced,
// so the rest keeps its zoom, sorting and folds, and the browser keeps the reader's place.

/** The markup that each part came with, before any script added to it. @type {WeakMap<Element, string>} */
const markup = new WeakMap();
/** Whether each fold came open. @type {WeakMap<Element, boolean>} */
const cameOpen = new WeakMap();
/** The folds that the reader has turned, by name. @type {Map<string, boolean>} */
const turned = new Map();

/** @param {Document} page */
function remember(page) {
  for (const part of page.querySelectorAll("body > :not(main), main > *")) markup.set(part, part.outerHTML);
  for (const fold of page.querySelectorAll("details")) cameOpen.set(fold, fold.open);
}

/** The page's folds, under names that outlast an edit of what they hold. */
function namedFolds() {
  const folds = new Map();
  for (const fold of document.querySelectorAll("details")) {
    let name = (fold.querySelector("summary b") ?? fold.querySelector("summary"))?.textContent ?? "";
    while (folds.has(name)) name += "'";
    folds.set(name, fold);
  }
  return folds;
}

/** Gives `parent` the children of `model`, keeping those that it has already. @param {Element} parent @param {Element} model */
function patch(parent, model) {
  const spare = new Map();
  for (const part of parent.children) spare.set(markup.get(part), [...(spare.get(markup.get(part)) ?? []), part]);
  const wanted = [...model.children].map((part) => {
    const kept = spare.get(markup.get(part))?.shift();
    if (kept?.matches("main")) patch(kept, part);
    return kept ?? part;
  });
  for (const part of [...spare.values()].flat()) part.remove();
  let next = parent.firstElementChild;
  for (const part of wanted)
    if (part === next) next = part.nextElementSibling;
    else parent.insertBefore(part, next);
}

/** The page's scripts attend only to what is new. A script runs when it is made, and not when it is parsed. */
function runScripts() {
  for (const old of document.querySelectorAll("body > script")) {
    const script = Object.assign(document.createElement("script"), { type: old.getAttribute("type") ?? "", text: old.textContent });
    old.replaceWith(script);
    markup.set(script, markup.get(old) ?? "");
  }
}

/** @param {Document} page */
function restyle(page) {
  const [old, fresh] = [document, page].map((each) => each.querySelector("head > style:not(#preview-style)"));
  if (!fresh || old?.textContent === fresh.textContent) return;
  old?.remove();
  document.head.prepend(fresh);
}

/** @param {string} html */
function showPage(html) {
  const page = new DOMParser().parseFromString(html, "text/html");
  remember(page);
  for (const [name, fold] of namedFolds())
    if (fold.open === cameOpen.get(fold)) turned.delete(name);
    else turned.set(name, fold.open);
  document.title = page.title;
  restyle(page);
  patch(document.body, page.body);
  for (const [name, fold] of namedFolds()) fold.open = turned.get(name) ?? fold.open;
  runScripts();
}

/** @type {Record<string, string>} */
const HEADINGS = {
  current: "Up to date",
  running: "Running…",
  behind: "This page is out of date",
  lost: "The preview has stopped, so this page may be out of date",
};
const panel = Object.assign(document.createElement("aside"), { id: "preview", role: "status" });
const heading = panel.appendChild(document.createElement("b"));
const detail = panel.appendChild(document.createElement("pre"));

/** @param {string} state @param {string} message */
function showState(state, message) {
  panel.dataset.state = state;
  heading.textContent = HEADINGS[state] + (state === "current" && message ? ", with problems" : "");
  detail.textContent = message;
}

remember(document);
document.documentElement.append(panel);
const events = new EventSource("events");
events.addEventListener("error", () => showState("lost", ""));
events.addEventListener("message", (event) => {
  const { page, state, message } = JSON.parse(event.data);
  if (page) showPage(page);
  showState(state, message);
});
