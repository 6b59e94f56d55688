import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchChromium, openPage, runNotebook } from "./support.js";

const fence = "```";
const url = runNotebook(`---
title: A <b>page</b>
---

## First

Here are $\\frac{a}{b}$, @fig-speed and <kbd onclick="window.attacked = 1">a key</kbd>.
<img src=x onerror="window.attacked = 1"> <svg><a href="java&#115;cript:window.attacked = 1"><text>x</text></a></svg>

</main></div><details><script>window.attacked = 1</script>

</details>

${fence}{sh}
echo "a line of 110 columns, a good deal wider than the screen of a phone, where it has to scroll by itself.."
${fence}

## Second

${fence}{bench speed runs=5 code-fold=true}
one: true
two: true
${fence}

${fence}{question why}
Why?
${fence}

${fence}{answer why}
<details><summary>Never closed
${fence}
`);
const browser = await launchChromium();
after(() => browser.close());

test("raw HTML runs nothing and stays in its place", async (t) => {
  const { page, requests, errors } = await openPage(t, browser, url);
  await page.locator("kbd").click();
  assert.equal(await page.evaluate(() => globalThis.attacked), undefined);
  assert.equal(await page.locator("svg a[href]").count(), 0);
  assert.equal(await page.title(), "A <b>page</b>");
  assert.ok(await page.locator("main > h2", { hasText: "Machine and method" }).isVisible());
  assert.deepEqual([requests, errors], [[], []]);
});

test("the page is complete without JavaScript", async (t) => {
  const { page } = await openPage(t, browser, url, { javaScriptEnabled: false });
  for (const part of ["math mfrac", "figure#fig-1 svg.chart", "figure#tbl-1 table", "a[href='#fig-1']", ".answer"]) {
    assert.ok(await page.locator(part).isVisible(), part);
  }
  const folded = page.locator("details.listing:not([open])");
  const code = page.locator("details.listing pre", { hasText: "two: true" });
  assert.equal(await code.isVisible(), false);
  await folded.locator("summary").click();
  assert.ok(await code.isVisible());
});

test("a button copies code", async (t) => {
  const { page } = await openPage(t, browser, url, { permissions: ["clipboard-read", "clipboard-write"] });
  await page.locator("button.copy").first().click();
  await page.getByText("Copied").waitFor();
  assert.match(await page.evaluate(() => globalThis.navigator.clipboard.readText()), /^echo "a line/);
});

test("the theme follows the system, and a button switches it", async (t) => {
  const { page } = await openPage(t, browser, url, { colorScheme: "dark" });
  const red = () => page.locator("html").evaluate((root) => +globalThis.getComputedStyle(root).backgroundColor.match(/\d+/));
  assert.ok((await red()) < 50);
  await page.locator("button.theme").click();
  assert.ok((await red()) > 200);
});

test("110 columns of code fit on a desktop", async (t) => {
  const { page } = await openPage(t, browser, url);
  const code = page.locator("pre", { hasText: "echo" });
  assert.equal((await code.textContent()).trimEnd().length, 110);
  assert.equal(await code.evaluate((pre) => pre.scrollWidth - pre.clientWidth), 0);
});

test("a phone does not scroll sideways", async (t) => {
  const { page } = await openPage(t, browser, url, { viewport: { width: 360, height: 700 } });
  assert.equal(await page.locator("html").evaluate((root) => root.scrollWidth), 360);
});
