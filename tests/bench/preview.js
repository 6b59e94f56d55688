// Previews the notebook given, saves edits of its prose, and prints how long each took to be painted.
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { launchChromium, startPreview } from "../browser/support.js";

const EDITS = 20;
const PAUSE_MS = 200;

/** Runs in the page. Sets `painted` to a promise of the time, by the system's clock, just after `text` is painted. */
function awaitPaint(text) {
  window.painted = new Promise((done) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector("main > p").textContent.includes(text)) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => done(Date.now())));
    });
    observer.observe(document.querySelector("main"), { childList: true });
  });
}

/** The CPU time so far, in ms, of perfnote and of the page's main thread. Unlike elapsed time, it survives a busy machine. */
async function cpuTimes(pid, devtools) {
  const { metrics } = await devtools.send("Performance.getMetrics");
  return {
    rendering: parseInt(readFileSync(`/proc/${pid}/schedstat`, "utf8")) / 1e6,
    browser: metrics.find(({ name }) => name === "ThreadTime").value * 1e3,
  };
}

const [notebook, ...options] = process.argv.slice(2);
const original = readFileSync(notebook, "utf8");
const { child, url } = await startPreview(".", notebook, ...options);
const browser = await launchChromium();
try {
  const page = await browser.newPage();
  await page.goto(url);
  await page.locator("#preview[data-state=current]").waitFor();
  await page.locator(".flame-live").first().waitFor();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable");
  const before = await cpuTimes(child.pid, devtools);
  const times = [];
  for (let edit = 0; edit < EDITS; edit++) {
    await page.evaluate(awaitPaint, `Edit ${edit}.`);
    await sleep(PAUSE_MS);
    const saved = Date.now();
    writeFileSync(`${notebook}~`, original.replace("\n---\n", `\n---\n\nEdit ${edit}.\n\n`));
    renameSync(`${notebook}~`, notebook);
    times.push((await page.evaluate(() => window.painted)) - saved);
  }
  for (const [name, ms] of Object.entries(await cpuTimes(child.pid, devtools)))
    console.log(`metric: ${name}_cpu = ${(ms - before[name]) / EDITS} ms`);
  times.sort((a, b) => a - b);
  console.log(`metric: typical = ${times[EDITS / 2]} ms\nmetric: slowest = ${times.at(-1)} ms`);
} finally {
  await browser.close();
  child.kill();
}
