import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, renameSync, rmSync } from "node:fs";
import { get } from "node:http";
import { after, test } from "node:test";
import { block, Sandbox, until } from "../e2e/sandbox.js";
import { launchChromium, openPage, startPreview } from "./support.js";

const browser = await launchChromium();
after(() => browser.close());

async function preview(test, files, ...options) {
  const sandbox = new Sandbox(files);
  const { child, url } = await startPreview(sandbox.folder, "nb.md", ...options);
  test.after(() => child.kill());
  const { page, errors } = await openPage(test, browser, url);
  const shows = (text) => page.locator("main", { hasText: text }).waitFor();
  const state = (name, text = "") => page.locator(`#preview[data-state=${name}]`, { hasText: text }).waitFor();
  return { sandbox, child, url, page, errors, shows, state };
}

const isAlive = (pid) => existsSync(`/proc/${pid.trim()}`);

test("a prose edit runs nothing, and keeps the reader's place and folds", async (t) => {
  const filler = Array.from({ length: 100 }, (_, index) => `Paragraph ${index}.\n\n`).join("");
  const notebook = (opening, caption) =>
    opening + block("sh count code-fold=true", 'echo ran >>"$NOTEBOOK_DIR/runs"') +
    block(`data stacks format=folded code-fold=true fig-cap=${caption}`, "main;parse 3") + filler;
  const { sandbox, page, errors, shows, state } = await preview(t, { "nb.md": notebook("First.\n\n", "Old") });
  await state("current");
  await page.evaluate(() => document.querySelectorAll("details").forEach((fold) => (fold.open = true)));
  const place = page.getByText("Paragraph 50.");
  await place.evaluate((element) => element.scrollIntoView());
  sandbox.write({ "nb.md~": notebook("Second.\n\nAnd more.\n\n", "New") });
  renameSync(sandbox.path("nb.md~"), sandbox.path("nb.md"));
  await shows("And more.");
  await page.locator("figure:has-text('New') .flame-live").waitFor();
  assert.ok(Math.abs((await place.boundingBox()).y - 24) < 3);
  assert.equal(await page.locator("details:not([open]), .copy + .copy, .theme + .theme").count(), 0);
  assert.equal(sandbox.read("runs"), "ran\n");
  assert.doesNotMatch(sandbox.read("out/nb.html"), /EventSource|connect-src|#preview/);
  assert.match(sandbox.pageText(), /And more/);
  assert.deepEqual(errors, []);
});

test("includes, images, answers, subjects and headers are watched", async (t) => {
  const image = (width) => `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="5"/>`;
  const program = (word) => `#include <stdio.h>\n#include "n.h"\nint main(void) { printf("${word}%d", N); }\n`;
  const files = {
    "nb.md": "{{< include parts/a.md >}}\n\n![x](x.svg)\n\n" + block("c p file=src/p.c") + block("sh", "./p") + block("question why", "Why?"),
    "parts/a.md": "Part one.\n",
    "x.svg": image(10),
    "src/p.c": program("is"),
    "src/n.h": "#define N 41\n",
    "answers.md": block("answer why", "Unsure."),
  };
  const { sandbox, page, shows, state } = await preview(t, files, "--answers", "answers.md");
  await shows("is41");
  for (const [name, contents, text] of [
    ["parts/a.md", "Part two.\n", "Part two."],
    ["answers.md", block("answer why", "Caches."), "Caches."],
    ["src/n.h", "#define N oops\n", "did not compile"],
    ["src/n.h", "#define N 42\n", "is42"],
    ["src/p.c", program("was"), "was42"],
  ]) {
    sandbox.write({ [name]: contents });
    await shows(text);
  }
  sandbox.write({ "x.svg": image(20) });
  await page.waitForFunction(() => document.querySelector("main img").naturalWidth === 20);
  rmSync(sandbox.path("parts"), { recursive: true });
  await state("behind", "parts/a.md");
  sandbox.write({ "parts/a.md": "Part three.\n" });
  await shows("Part three.");
});

test("a mistake is shown as text over the last good page", async (t) => {
  const { sandbox, page, shows, state } = await preview(t, { "nb.md": block("nosuch") });
  await state("behind", "nb.md:1:");
  sandbox.write({ "nb.md": "Good.\n" });
  await shows("Good.");
  sandbox.write({ "nb.md": "Bad.\n\n{{< include <i>.md >}}\n" });
  await state("behind", "<i>.md");
  await page.reload();
  await state("behind", "nb.md:3:");
  await shows("Good.");
});

test("a hung run outlasts a prose edit, but not a code edit or Ctrl-C", async (t) => {
  const hang = block("sh hang", 'echo $$ >"$NOTEBOOK_DIR/pid"; sleep 600');
  const { sandbox, child, page, shows, state } = await preview(t, { "nb.md": hang });
  const hungShell = async () => {
    await state("running", "[1/1] sh hang");
    await until(() => existsSync(sandbox.path("pid")) && sandbox.read("pid"));
    const pid = sandbox.read("pid");
    rmSync(sandbox.path("pid"));
    return pid;
  };
  const first = await hungShell();
  sandbox.write({ "nb.md": "Meanwhile.\n\n" + hang });
  await shows("Meanwhile.");
  assert.ok(isAlive(first));
  sandbox.write({ "nb.md": block("sh", "echo $((6 * 7))x") });
  await shows("42x");
  assert.ok(!isAlive(first));
  sandbox.write({ "nb.md": hang });
  const second = await hungShell();
  assert.doesNotMatch(await page.locator("main").textContent(), /42x/);
  child.kill("SIGINT");
  assert.deepEqual(await once(child, "exit"), [0, null]);
  assert.ok(!isAlive(second));
  await state("lost");
});

test("a notebook that rewrites its own files does not run for ever", async (t) => {
  const notebook = "---\nfiles: [log]\n---\n" + block("sh", 'echo more >>"$NOTEBOOK_DIR/log"');
  const { state } = await preview(t, { "nb.md": notebook, log: "" });
  await state("behind", "runs in a row");
});

test("only the report is served, and only under loopback's names", async (t) => {
  const { sandbox, url } = await preview(t, { "nb.md": "Text.\n" });
  const { port } = new URL(url);
  const status = async (path, host) => {
    const [response] = await once(get(url, { path, headers: { host }, agent: false }), "response");
    response.destroy();
    return response.statusCode;
  };
  assert.equal(await status("/", `localhost:${port}`), 200);
  for (const path of ["/", "/events"]) assert.equal(await status(path, `localhost.example:${port}`), 403);
  for (const path of ["/nb.md", "/../nb.md", "/out/nb.html"]) assert.equal(await status(path, "127.0.0.1"), 404);
  assert.match(sandbox.expect(`perfnote preview --port ${port} nb.md`, 2).stderr, /already in use/);
  assert.match(sandbox.expect("perfnote preview missing.md", 2).stderr, /not a file/);
});
