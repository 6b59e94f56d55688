// perfnote handout: no solution is in it, it runs where it lands, and it overwrites nothing.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { relative } from "node:path";
import { test } from "node:test";
import { Sandbox, block } from "./sandbox.js";
import { solutionPhrases } from "./solutions.js";

const lines = (text) => text.trim().split("\n");

for (const name of readdirSync("notebooks").filter((file) => /^\d.*\.md$/.test(file))) {
  test(`no solution of ${name} is in its handout or its default page`, () => {
    const sandbox = new Sandbox().copy("notebooks", "notebooks").copy("subjects", "subjects");
    const packed = lines(sandbox.expect(`perfnote handout notebooks/${name} -o handout`).stdout);
    const copy = relative("handout", packed.find((path) => path.endsWith(name)));
    sandbox.expect(`mv notebooks course && mv subjects away && cd handout && perfnote check ${copy}`);
    sandbox.expect("mv away subjects");
    const page = (flags) => sandbox.read(sandbox.shell(`perfnote render ${flags} course/${name}`).stdout.trim());
    const students = [page(""), ...packed.map((path) => sandbox.read(path))].join("\n");
    const teachers = page("--solutions");
    const phrases = solutionPhrases(sandbox.read(`course/${name}`));
    assert.ok(phrases.filter((phrase) => teachers.includes(phrase)).length >= 5, "the search can find solutions");
    for (const phrase of phrases) assert.ok(!students.includes(phrase), phrase);
    assert.doesNotMatch(students, /BEGIN SOLUTION|\{solution|edition=teacher/);
  });
}

const solved = (code, mark = "//") => `    ${mark} BEGIN SOLUTION\n    ${code} ${mark} secret\n    ${mark} END SOLUTION\n`;

const lab = {
  "labs/nb.md":
    "---\nfiles: [inputs]\n---\n\n{{< include part.md >}}\n\n![A dot](dot.svg)\n\n" +
    block('c sum file=../src/sum.c cflags="-Wall -Werror"') +
    block("sh total", `report() {\n${solved("true", "#")}}\nreport\n./sum\n"$NOTEBOOK_DIR/tool.sh"`) +
    block("check points=2", 'total.stdout == "6 7"') +
    block("c model file=inputs/model.c edition=teacher") +
    block("sh", "echo the rest $((40 + 2))"),
  "labs/part.md": block("question why", "Why?") + block("solution why", "{{< include why.md >}}"),
  "labs/why.md": "A secret.\n",
  "labs/dot.svg": "<svg xmlns='http://www.w3.org/2000/svg'/>",
  "labs/tool.sh": "#!/bin/sh\n",
  "labs/inputs/numbers.txt": "1\r\n",
  "labs/inputs/.token": "secret",
  "labs/inputs/notes.md": block("question q", "Q?") + block("solution q", "secret"),
  "labs/inputs/model.c": "int main(void) { return 0; } // secret\n",
  "src/pair.h": `typedef struct { int a, b; } Pair;\r\nstatic inline Pair pair(void) {\r\n${solved("return (Pair){1, 2};")}}\r\n`,
  "src/unused.c": "secret",
  "src/sum.c":
    '#include "pair.h"\n#include <stdio.h>\n' +
    `static int three(void) {\n${solved("return 3;")}}\n` +
    `static int seven(void) {\n${solved("return 7;\n    // STUB: return -1;\n")}}\n` +
    'int main(void) { printf("%d %d", pair().a + pair().b + three(), seven()); }\n',
};

test("a handout holds what is needed, compiles, and fails only its own check", () => {
  const sandbox = new Sandbox(lab);
  sandbox.expect("chmod +x labs/tool.sh && perfnote run labs/nb.md");
  assert.doesNotMatch(sandbox.pageText(), /secret/);
  const needed = "labs/dot.svg labs/inputs/notes.md labs/inputs/numbers.txt labs/nb.md labs/part.md labs/tool.sh src/pair.h src/sum.c";
  const packed = lines(sandbox.expect("perfnote handout labs/nb.md -o given").stdout);
  assert.deepEqual(packed, needed.split(" ").map((path) => `given/${path}`));
  sandbox.expect("grep -ri secret given", 1);
  assert.equal(sandbox.read("given/labs/inputs/numbers.txt"), "1\r\n");
  assert.equal(sandbox.read("given/labs/part.md").trim(), (block("question why", "Why?") + block("answer why")).trim());

  sandbox.expect("rm -r labs src out && mv given/* . && perfnote run labs/nb.md", 1);
  assert.equal(sandbox.expect("perfnote eval labs/nb.md total.stdout").stdout.trim(), '"0 -1"');
  assert.match(sandbox.pageText(), /fails.*the rest 42/s);
});

test("a handout has an author and an id to fill in", () => {
  const sandbox = new Sandbox({ "bare.md": "Text.\n", "own.md": "---\nauthor: Ada\n...\n", "flow.md": "---\n{title: T}\n---\n" });
  sandbox.expect("for name in bare own flow; do perfnote handout $name.md -o given || exit; done");
  assert.match(sandbox.read("given/bare.md"), /^---\nauthor: "".*\nid: "".*\n---\n\nText/);
  assert.match(sandbox.read("given/own.md"), /^---\nauthor: Ada\nid: "".*\n\.\.\.\n$/);
  assert.equal(sandbox.read("given/flow.md"), sandbox.read("flow.md"));
  assert.match(sandbox.expect("cd given && perfnote submit bare.md").stderr, /has no author/);
});

test("a student's work is never overwritten", () => {
  const sandbox = new Sandbox(lab);
  sandbox.expect("perfnote handout labs/nb.md -o given && perfnote handout labs/nb.md -o given");
  sandbox.write({ "given/src/sum.c": "mine" });
  const again = sandbox.expect("rm given/labs/nb.md && perfnote handout labs/nb.md -o given", 2);
  assert.match(again.stderr, /given\/src\/sum\.c exists, so nothing was written/);
  assert.equal(sandbox.read("given/src/sum.c"), "mine");
  assert.ok(!existsSync(sandbox.path("given/labs/nb.md")));
  sandbox.expect("perfnote handout labs/nb.md -o .", 2);
  assert.match(sandbox.expect("perfnote handout labs/nb.md", 2).stderr, /-o handout/);
});

test("a marker without its partner is refused, with its place", () => {
  const sandbox = new Sandbox({
    "nb.md": block("sh", "true\n  # BEGIN SOLUTION\nfalse") + block("c a file=a.c"),
    "a.c": "// BEGIN SOLUTON\nint x;\n// END SOLUTION\n",
  });
  const { stderr } = sandbox.expect("perfnote handout nb.md -o given", 2);
  assert.match(stderr, /^nb\.md:3:3: this solution never ends/m);
  assert.match(stderr, /^a\.c:3:1: no solution has begun/m);
  assert.ok(!existsSync(sandbox.path("given")));
});

test("a file outside the root is refused, through a link too", () => {
  const sandbox = new Sandbox({ "private.txt": "private", "lab/nb.md": "---\nfiles: [link.txt]\n---\n" });
  const { stderr } = sandbox.expect("cd lab && ln -s ../private.txt link.txt && perfnote handout nb.md -o given", 2);
  assert.match(stderr, /^nb\.md:2:9: .*link\.txt/);
});

test("the author hears when the handout leans on a teacher's block", () => {
  const sandbox = new Sandbox({ "nb.md": block("c a edition=teacher", "int a;") + block("c b diff=a", "int b;") });
  assert.match(sandbox.expect("perfnote handout nb.md -o given", 1).stderr, /no other c block "a"/);
});
