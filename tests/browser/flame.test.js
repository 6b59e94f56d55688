import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchChromium, openPage, runNotebook } from "./support.js";

const url = runNotebook(`
\`\`\`{c subject cflags="-O0 -g"}
static void spin(long turns) { for (volatile long i = 0; i < turns; i++) {} }
static void heavy(void) { spin(150000000); }
static void light(void) { spin(75000000); }
int main(void) { heavy(); light(); }
\`\`\`

\`\`\`{profile first}
./subject
\`\`\`

\`\`\`{profile second}
./subject
\`\`\`
`);
const browser = await launchChromium();
after(() => browser.close());

const graphsOf = (page) => page.locator("svg.flame").all();

/** The box of the function `name`. Its tooltip starts with the name. */
const box = (graph, name) => graph.locator(".flame-boxes > svg").filter({ hasText: new RegExp(`^${name}\\s`) });

const widthPercent = async (graph, name) => parseFloat(await box(graph, name).getAttribute("width"));

const tooltips = (graph) => graph.locator(".flame-boxes title").allTextContents();

test("two graphs zoom and search apart, with no request and no error", async (t) => {
  const { page, requests, errors } = await openPage(t, browser, url);
  const [first, second] = await graphsOf(page);
  const [lightInFirst, lightInSecond] = [await widthPercent(first, "light"), await widthPercent(second, "light")];

  await box(first, "light").click();
  assert.equal(await widthPercent(first, "light"), 100);
  assert.equal(await box(first, "heavy").count(), 0);
  assert.equal(await widthPercent(second, "light"), lightInSecond);

  await second.getByRole("searchbox").fill("^(light|nothing)$");
  assert.ok(Math.abs(parseFloat(await second.locator("output").textContent()) - lightInSecond) < 0.06);
  assert.equal(await second.locator(".match").count(), 1);
  assert.equal(await first.locator(".match").count(), 0);

  await first.getByRole("button", { name: "Reset" }).click();
  assert.equal(await widthPercent(first, "light"), lightInFirst);
  assert.equal(await second.locator(".match").count(), 1);

  await second.getByRole("searchbox").fill("((");
  assert.equal(await second.locator("output").textContent(), "no match");
  assert.deepEqual({ requests, errors }, { requests: [], errors: [] });
});

test("the keyboard moves, zooms, searches and resets", async (t) => {
  const { page } = await openPage(t, browser, url);
  const [graph] = await graphsOf(page);
  const current = () => graph.locator(".flame-details b").textContent();
  await graph.locator(".flame-boxes").focus();
  for (let row = 0; row < 20 && (await current()) !== "main"; row++) await page.keyboard.press("ArrowUp");
  await page.keyboard.press("ArrowUp");
  if ((await current()) === "heavy") await page.keyboard.press("ArrowRight");
  assert.equal(await current(), "light");

  await page.keyboard.press("Enter");
  assert.equal(await widthPercent(graph, "light"), 100);
  await page.keyboard.type("/spin");
  assert.match(await graph.locator("output").textContent(), /% matched$/);

  await page.keyboard.press("Escape");
  assert.ok((await widthPercent(graph, "light")) < 100);
  assert.equal(await graph.locator(".match").count(), 0);
});

test("without JavaScript a graph has its labels, and the tooltips that the script would give", async (t) => {
  const { page: plain } = await openPage(t, browser, url, { javaScriptEnabled: false });
  const { page: live } = await openPage(t, browser, url);
  const [graph] = await graphsOf(plain);
  assert.equal(await graph.getByRole("searchbox").count(), 0);
  assert.ok(await box(graph, "heavy").locator("text").isVisible());
  assert.match(await box(graph, "heavy").locator("title").textContent(), /^heavy\n.*s · [\d.]+% · [\d,]+ samples$/);
  // C rounds an exact half to even and JavaScript rounds it up, so digits are left out.
  const wording = (texts) => texts.map((text) => text.replace(/\d[\d.,]*/g, "#"));
  assert.deepEqual(wording(await tooltips((await graphsOf(live))[0])), wording(await tooltips(graph)));
});

test("on a phone the graph fits the screen and each label its frame", async (t) => {
  const { page } = await openPage(t, browser, url, { viewport: { width: 360, height: 700 } });
  const spilling = await page.evaluate(() =>
    [...document.querySelectorAll(".flame-boxes text")]
      .filter((label) => {
        const frame = label.previousElementSibling.getBoundingClientRect();
        return label.getBoundingClientRect().right > frame.right || frame.right > innerWidth;
      })
      .map((label) => label.textContent),
  );
  assert.deepEqual(spilling, []);
});
