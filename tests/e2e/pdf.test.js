import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { block, Sandbox } from "./sandbox.js";

const series = (count, make) => Array.from({ length: count }, (_, index) => make(index));

test("the PDF holds all of what is folded, long or wide, and no controls", () => {
  const row = (make) => `|${series(30, make).join("|")}|\n`;
  const sandbox = new Sandbox({
    "nb.md":
      block("sh code-fold=true", `seq -f 'line%g' 150 # ${"padding ".repeat(40)}foldedend`) +
      row((i) => `heading${i}`) + row(() => "-") + row((i) => `cell${i}`) + "\n" +
      block("calc", `total = ${series(40, (i) => 7000 + i).join(" + ")}`) +
      block("data stacks format=folded", "main;parse 3\nmain;emit 1"),
  });
  assert.equal(sandbox.expect("perfnote run --pdf nb.md").stdout, "out/nb.html\nout/nb.pdf\n");
  const text = sandbox.expect("pdftotext -layout out/nb.pdf -").stdout;
  for (const part of ["foldedend", "line150", "heading29", "cell29", "parse"]) assert.ok(text.includes(part), part);
  assert.match(text, /7,?039/);
  assert.doesNotMatch(text, /Copy|Search|Reset/);
  assert.match(text.split("\f")[1], /\b2\s*$/, "the page's number");
  sandbox.expect("perfnote render --pdf nb.md");
});

for (const [failure, script, message] of [
  ["fails", "echo no display >&2; exit 3", /status 3\nno display/],
  ["prints nothing", "true", /no whole PDF/],
  ["prints half", 'for a; do case $a in --print-to-pdf=*) echo %PDF-1.4 >"${a#*=}";; esac; done', /no whole PDF/],
])
  test(`a Chromium that ${failure} is reported, and leaves no PDF`, () => {
    const files = { "nb.md": "Text.\n", "bin/chromium": `#!/bin/sh\n${script}\n`, "out/nb.pdf": "/Creator (perfnote)" };
    const sandbox = new Sandbox(files);
    const { stderr } = sandbox.expect("chmod +x bin/*; PATH=$PWD/bin:$PATH perfnote render --pdf nb.md", 1);
    assert.match(stderr, message);
    assert.ok(!existsSync(sandbox.path("out/nb.pdf")));
    assert.deepEqual(readdirSync(sandbox.path("out/nb/cache")), []);
  });

test("nothing runs without Chromium, or with someone's own PDF in the way", () => {
  const sandbox = new Sandbox({ "nb.md": block("sh", "touch ~/ran"), "out/nb.pdf": "mine" });
  assert.match(sandbox.expect("p=$(command -v perfnote); PATH=/none $p run --pdf nb.md", 2).stderr, /needs chromium/);
  assert.match(sandbox.expect("perfnote run --pdf nb.md", 2).stderr, /not made by perfnote/);
  assert.equal(sandbox.read("out/nb.pdf"), "mine");
  assert.ok(!existsSync(sandbox.path("ran")));
});
