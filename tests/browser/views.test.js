// The viewer's views and tables, on stacks whose answers are known.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { after, test } from "node:test";
import { launchChromium, openPage, runNotebook } from "./support.js";

const url = runNotebook(String.raw`
~~~{sh}
printf 'main;a;f;x 10\nmain;b;f;f 20\nmain;x 70\n' >now.folded
printf 'main;a;f;x 10\nmain;gone 50\nmain;x 140\n' >base.folded
{ printf '</script><b>]]>&\001'; yes ';deep' | head -100000 | tr -d '\n'; echo ' 1'; } >odd.folded
{ echo 'main;big 60000'; seq 60000 | awk '{ print "main;p" $1 % 300 ";q" int($1 / 300) ";leaf 1" }'; } >wide.folded
~~~

${["now", "base", "odd", "wide"].map((name) => `~~~{data ${name} file=${name}.folded}\n~~~`).join("\n\n")}

~~~{flame change data=now base=base absolute=true icicle=true}
~~~

~~~{flame data=now focus=mian}
~~~

~~~{data sizes}
name,size
middle,1000001
large,1000002
small,999
~~~

~~~{table data=sizes}
~~~

| Step | Time | Remark |
|---|---|---|
| deserialization | 2 ms | ${"a long remark ".repeat(20)} |
| b | unknown | |
| c | 1.5 s | |
| d | 900 µs | |
`);
const browser = await launchChromium();
after(() => browser.close());

const figures = url.replace(/\.html$/, "/figures/");
const saved = (name) => figures + readdirSync(new URL(figures)).find((file) => file.startsWith(name));
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const box = (page, name) => page.locator(".flame-boxes > svg").filter({ hasText: new RegExp(`^${name}\\s`) });
const tableRows = (page) =>
  page.locator(".flame-table tbody tr").evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent).join(" ")));

/** Each box, depth first, as its name and weight. */
async function outline(page) {
  const tooltips = await page.locator(".flame-boxes title").allTextContents();
  return tooltips.map((text) => text.match(/^(.*)\n(\d+)/).slice(1).join("=")).join(" ");
}

test("a saved graph reverses, and shows callers and callees", async (t) => {
  const { page, requests, errors } = await openPage(t, browser, saved("now"));
  const whole = await outline(page);
  await press(page, "Reverse");
  assert.equal(await outline(page), "all=100 f=20 f=20 b=20 main=20 x=80 f=10 a=10 main=10 main=70");
  await press(page, "Reverse");
  assert.equal(await outline(page), whole);
  await box(page, "f").first().click();
  await press(page, "Callers");
  assert.equal(await outline(page), "all=30 f=30 a=10 main=10 f=20 b=20 main=20");
  await press(page, "Callees");
  assert.equal(await outline(page), "all=30 f=30 f=20 x=10");
  await press(page, "Icicle");
  assert.equal(await box(page, "all").getAttribute("y"), "0");
  await page.keyboard.press("Escape");
  assert.equal(await outline(page), whole);
  assert.deepEqual({ requests, errors }, { requests: [], errors: [] });
});

test("the table of functions sorts, narrows and leads to callers", async (t) => {
  const { page } = await openPage(t, browser, saved("now"));
  await press(page, "Table");
  assert.deepEqual((await tableRows(page)).slice(0, 2), ["x 80.0% 80.0%", "f 20.0% 30.0%"]);
  await press(page, "Total");
  assert.equal((await tableRows(page))[0], "main 0.0% 100.0%");
  await page.getByRole("searchbox").fill("x");
  assert.equal((await tableRows(page)).length, 1);
  await press(page, "x");
  assert.equal(await outline(page), "all=80 x=80 f=10 a=10 main=10 main=70");
});

test("the script draws an absolute difference as the program does", async (t) => {
  const look = (page) =>
    page.locator(".flame-boxes > svg").evaluateAll((boxes) =>
      boxes.map((one) => [one.classList[0], one.getAttribute("y"), parseFloat(one.getAttribute("width")).toFixed(1), one.firstChild.textContent]),
    );
  const { page: plain } = await openPage(t, browser, saved("change"), { javaScriptEnabled: false });
  const { page } = await openPage(t, browser, saved("change"));
  assert.deepEqual(await look(page), await look(plain));
  await press(page, "Table");
  assert.match((await tableRows(page))[0], /^x −70\D* 150\D* 80/);
});

test("a very deep stack with markup in a name stays text in every view", async (t) => {
  const { page, errors } = await openPage(t, browser, saved("odd"));
  assert.equal(await box(page, "</script><b>]]>&␁").count(), 1);
  await box(page, "deep").first().click();
  for (const view of ["Callers", "Callees", "Reverse", "Table"]) await press(page, view);
  assert.deepEqual(await tableRows(page), ["deep 100.0% 100.0%", "</script><b>]]>&␁ 0.0% 100.0%"]);
  assert.deepEqual(errors, []);
});

test("a large graph zooms in to its slivers, and a search counts the frames that it leaves out", async (t) => {
  const { page } = await openPage(t, browser, saved("wide"));
  await page.locator(".flame-boxes > rect").first().dispatchEvent("click");
  assert.match(await page.locator(".flame-boxes > .current[width='100%'] > text").textContent(), /^p\d+$/);
  await page.getByRole("searchbox").fill("leaf");
  assert.equal(await page.locator("output").textContent(), "50.0% matched");
  await page.getByRole("searchbox").fill("q");
  assert.match(await page.locator("output").textContent(), /^at least/);
});

test("a page's tables sort by value, and a focus on nothing is a note", async (t) => {
  const { page, errors } = await openPage(t, browser, url);
  const names = (table) => table.locator("tbody td:first-child").allTextContents();
  const computed = page.locator("table", { hasText: "middle" }).last();
  await computed.getByRole("columnheader", { name: "size" }).click();
  assert.deepEqual(await names(computed), ["small", "middle", "large"]);

  const typed = page.locator("main > table");
  for (const order of ["d deserialization c b", "c deserialization d b", "deserialization b c d"]) {
    await typed.getByRole("columnheader", { name: "Time" }).press("Enter");
    assert.equal((await names(typed)).join(" "), order);
  }
  const lines = await typed.locator("td").first().evaluate((cell) => {
    const range = document.createRange();
    range.selectNodeContents(cell);
    return range.getClientRects().length;
  });
  assert.equal(lines, 1);
  assert.ok(await page.getByText('did you mean "main"?').isVisible());
  assert.deepEqual(errors, []);
});
