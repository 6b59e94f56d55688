// perfnote new: what it writes works where it lands, and it overwrites nothing.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { Sandbox } from "./sandbox.js";

const notebooksIn = (folder) => readdirSync(folder).flatMap((file) => file.match(/^(?!README)(.*)\.md$/)?.[1] ?? []);

for (const kind of notebooksIn("templates/starters")) {
  test(`the ${kind} starter runs as it is`, () => {
    const sandbox = new Sandbox();
    sandbox.expect(`perfnote new ${kind} 'my notes/nb.md' && perfnote run --strict 'my notes/nb.md'`);
    assert.doesNotMatch(sandbox.pageText(), /unavailable/);
  });
}

for (const chapter of notebooksIn("notebooks")) {
  test(`a copy of ${chapter} finds its subjects`, () => {
    const sandbox = new Sandbox();
    sandbox.expect(`perfnote new ${chapter} labs/nb.md && cd labs && perfnote check nb.md`);
    assert.doesNotMatch(sandbox.read("labs/nb.md"), /\.\.\/subjects/);
  });
}

test("a chapter answers to its number and its name, and copies share their subjects", () => {
  const sandbox = new Sandbox();
  assert.match(sandbox.expect("perfnote new 3 a.md").stdout, /^subjects\/03-locks\/counter\.c$/m);
  assert.equal(sandbox.expect("perfnote new locks b.md").stdout, "b.md\n");
  assert.equal(sandbox.read("a.md"), sandbox.read("b.md"));
  assert.match(sandbox.expect("perfnote new 99 c.md", 2).stderr, /choose from lab, postmortem, report, 01-cpu/);
  assert.match(sandbox.expect("perfnote new lab notes", 2).stderr, /ends in \.md/);
});

test("nothing is written if a file is in the way", () => {
  const sandbox = new Sandbox({ "mine.md": "mine", "subjects/03-locks/main.c": "edited" });
  assert.match(sandbox.expect("perfnote new postmortem mine.md", 2).stderr, /mine\.md exists/);
  assert.match(sandbox.expect("perfnote new locks nb.md", 2).stderr, /main\.c exists/);
  sandbox.expect("ln -s elsewhere.md link.md && perfnote new lab link.md", 2);
  assert.equal(sandbox.read("mine.md") + sandbox.read("subjects/03-locks/main.c"), "mineedited");
  for (const name of ["postmortem-example", "nb.md", "subjects/03-locks/counter.c", "elsewhere.md"])
    assert.ok(!existsSync(sandbox.path(name)), name);
});
