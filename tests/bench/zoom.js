// Opens the page given, clicks frames of its flame graph, and prints how long each took to be drawn.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { launchChromium } from "../browser/support.js";

const ZOOMS = 20;

/** Runs in the page. Times a click on the box at `place` (0 to 1) in the drawing order, until after the paint. */
async function timeClick(place) {
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const boxes = document.querySelectorAll(".flame-boxes > *");
  await painted();
  const start = performance.now();
  boxes[Math.floor(place * boxes.length)].dispatchEvent(new MouseEvent("click", { bubbles: true }));
  await painted();
  return { ms: performance.now() - start, width: document.querySelector(".flame-boxes > .current").getAttribute("width") };
}

const browser = await launchChromium();
try {
  const page = await browser.newPage();
  await page.goto(pathToFileURL(process.argv[2]).href);
  const times = { in: [], out: [] };
  for (let zoom = 1; zoom <= ZOOMS; zoom++) {
    for (const direction of ["in", "out"]) {
      const { ms, width } = await page.evaluate(timeClick, direction === "in" ? zoom / (ZOOMS + 1) : 0);
      assert.equal(width, "100%");
      times[direction].push(ms);
    }
  }
  for (const [direction, list] of Object.entries(times))
    console.log(`metric: zoom_${direction} = ${list.sort((a, b) => a - b)[ZOOMS / 2]} ms`);
  console.log(`metric: slowest = ${Math.max(...times.in, ...times.out)} ms`);
} finally {
  await browser.close();
}
