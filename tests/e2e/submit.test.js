// perfnote submit and verify: what a submission holds, what it never holds, and what verify vouches for.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { block, Sandbox } from "./sandbox.js";

const FILE = "out/nb.submission.html";
const FRONT = '---\nauthor: A Student\nid: "007"\n---\n\n';
const CHART = block("data points", "x,y\n1,2\n2,4") + block("chart data=points x=x y=y");

const entry = (role, name, text) => `${role} ${name} ${Buffer.from(text).toString("base64")}\n`;
const decode = (base64) => Buffer.from(base64, "base64").toString();
/** The page and all that it carries, as text. */
const everything = (text) => text.replace(/^(\w+ \S+ )([\w+/=]+)$/gm, (_, start, data) => start + decode(data));
const editEntry = (text, role, edit) =>
  text.replace(new RegExp(`^${role} (\\S+) (\\S+)\\n`, "m"), (_, name, data) => entry(role, name, edit(decode(data))));

function submitted(body, files = {}) {
  const sandbox = new Sandbox({ "nb.md": FRONT + body, ...files });
  sandbox.expect("perfnote run nb.md && perfnote submit nb.md");
  return sandbox;
}

function verifyEdited(sandbox, edit, status, flags = "") {
  sandbox.write({ "edited.html": edit(sandbox.read(FILE)) });
  return sandbox.expect(`perfnote verify edited.html ${flags}`, status).stderr;
}

test("sources keep their layout, and run again where they are unpacked", () => {
  const sources = {
    "notes/nb.md":
      "---\nauthor: A Student\nid: 7\nfiles: [tools]\n---\n\n{{< include part.md >}}\n\n![](a%20b.svg)\n\n" +
      block("c sum file=../subjects/sum.c") +
      block("sh said", "./sum; tools/greet") +
      block("question why", "Why?"),
    "notes/part.md": "Included.\r\n",
    "notes/a b.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>',
    "notes/tools/greet": "#!/bin/sh\necho hello\n",
    "subjects/sum.c": '#include <stdio.h>\n#include "sum.h"\nint main(void) { printf("%d\\n", SUM); }\n',
    "subjects/sum.h": "#define SUM 42\n",
    "answers.md": block("answer why", "Because."),
  };
  const sandbox = new Sandbox({ ...sources, "notes/tools/.hidden": "", "notes/diary.md": "" });
  sandbox.expect("chmod +x notes/tools/greet && perfnote run notes/nb.md");
  const listed = sandbox.expect("perfnote submit notes/nb.md --answers answers.md").stderr;
  assert.deepEqual(listed.match(/(?<=^packed )(?!the record).*/gm).sort(), Object.keys(sources).sort());
  assert.match(sandbox.expect(`perfnote verify ${FILE} --unpack copy`).stderr, /A Student.*not authenticity/s);
  for (const [name, text] of Object.entries(sources)) assert.equal(sandbox.read(`copy/${name}`), text);
  sandbox.expect("cd copy && perfnote render notes/nb.md --record submitted.record && perfnote run notes/nb.md");
  assert.match(sandbox.expect(`perfnote verify ${FILE} --unpack copy`, 2).stderr, /not empty/);
  assert.ok(!everything(sandbox.read(FILE)).includes(sandbox.folder));
});

test("unfinished work is listed, and can still be handed in and verified", () => {
  const start = FRONT + block("question why", "Why?") + block("answer why") + block("check", "1 > 2");
  const sandbox = new Sandbox({ "nb.md": start + block("sh", "echo earlier") });
  assert.match(sandbox.expect("perfnote submit nb.md", 1).stderr, /not been run/);
  sandbox.expect(`perfnote verify ${FILE}`);
  sandbox.expect("perfnote run nb.md", 1);
  sandbox.write({ "nb.md": start + block("sh", "echo later") });
  assert.match(sandbox.expect("perfnote submit nb.md", 1).stderr, /why is not answered.*fails.*is stale/s);
  assert.doesNotMatch(everything(sandbox.read(FILE)), /earlier/);
  sandbox.expect(`perfnote verify ${FILE}`);
});

const SOLVED = "int main(void) {\n// BEGIN SOLUTION\nreturn 0;\n// END SOLUTION\n}\n";
for (const [what, notebook, message] of [
  ["a solution block", block("question q", "Q") + block("solution q", "S"), /handout/],
  ["a teacher's block", block("sh edition=teacher", "true"), /handout/],
  ["a solution in C", block("c a", SOLVED), /handout/],
  ["a solution in a packed file", "---\nfiles: [solved.c]\n---\n", /solved\.c.*handout/],
  ["a secret that a block sets", "---\nsecrets: [KEY]\n---\n" + block("sh", "export KEY=abc"), /nb\.md:5:8.*secret/],
  ["a secret in a file", "---\nsecrets: [TOKEN]\nfiles: [token]\n---\n", /token:1:5.*secret/],
  ["the home path", "See HOME/x.\n", /nb\.md:1:5.*home path/],
]) {
  test(`${what} is refused`, () => {
    const sandbox = new Sandbox({ "solved.c": SOLVED, token: "key hunter2\n" });
    sandbox.write({ "nb.md": notebook.replace("HOME", sandbox.folder) });
    assert.match(sandbox.expect("TOKEN=hunter2 perfnote submit nb.md", 2).stderr, message);
    assert.ok(!existsSync(sandbox.path(FILE)));
  });
}

test("hidden output stays behind, unless the page cites it", () => {
  const sandbox = submitted(
    block("sh a include=false", "echo leak$((1+1))") +
      block("sh output=false runs=2", "echo leak$((1+2))") +
      block("sh output=false format=folded", "echo 'a;b 3'; echo 'a;c 3'; echo leak$((2+3)) unread") +
      block("sh c include=false", "echo cited$((1+3))") +
      "`{calc} c.stdout` in `{calc} a.wall`\n",
  );
  assert.doesNotMatch(everything(sandbox.read(FILE)), /leak\d|unavailable<|not submitted</);
  assert.match(sandbox.read(FILE), /cited4/);
});

test("an altered page, source or label is found, and another release is told apart", () => {
  const sandbox = submitted("It took 12 steps.\n");
  const alter = (text) => text.replace("12 steps", "13 steps");
  assert.match(verifyEdited(sandbox, alter, 1), /altered.*line \d+.*13 steps.*12 steps/s);
  verifyEdited(sandbox, (text) => editEntry(text, "file", alter), 1);
  const relabel = (text) => editEntry(text, "about", (about) => about.replace("007", "008"));
  assert.match(verifyEdited(sandbox, relabel, 1), /in its author/);
  const restyle = (text) => text.replace("<style>", "<style>p{display:none}");
  verifyEdited(sandbox, restyle, 1);
  const age = (text) => editEntry(text, "about", (about) => about.replace('"templates":"', "$&0"));
  verifyEdited(sandbox, age, 0);
  assert.match(verifyEdited(sandbox, (text) => age(restyle(text)), 2), /another release.*its content follows/s);
  assert.match(verifyEdited(sandbox, (text) => age(alter(text)), 2), /another release.*13 steps/s);
});

test("verify needs no gnuplot, and does not vouch for a chart that it draws otherwise", () => {
  const sandbox = submitted(CHART);
  assert.doesNotMatch(sandbox.expect(`perfnote verify --strict ${FILE}`).stderr, /NOT verified/);
  assert.match(sandbox.expect(`PATH=/none "$(command -v perfnote)" verify ${FILE}`).stderr, /NOT verified: 1 of 1/);
  const forge = (text) => text.replace(/>y(?=<\/(text|tspan))/g, ">forged");
  const forgeBoth = (text) => editEntry(forge(text), "drawings", forge);
  assert.match(verifyEdited(sandbox, forgeBoth, 0, "--page own.html"), /NOT verified: 1 of 1/);
  assert.doesNotMatch(sandbox.read("own.html"), /forged/);
  verifyEdited(sandbox, forgeBoth, 1, "--strict");
});

test("a damaged file, or one with a path that could lead out, unpacks nothing", () => {
  const sandbox = submitted(block("sh", "true"));
  const add = (lines) => (text) => text.replace(/-->\n$/, `${lines}-->\n`);
  const paths = ["../x", sandbox.path("x"), "a/%2E%2E/%2E%2E/x", "a//x", ".git/config", "x%00", "nb.md", "nb.md/x"];
  for (const edit of [
    ...paths.map((path) => add(entry("file", path, "x"))),
    add(entry("record", "../../x", "x")),
    add(Array.from({ length: 10_000 }, (_, i) => entry("file", `f${i}`, "")).join("")),
    add("--><p>More</p><!--\n"),
    (text) => text + "<p>More</p>",
    (text) => text.slice(0, -20),
    (text) => text.replace("submission 1", "submission 2"),
    () => "",
  ]) {
    verifyEdited(sandbox, edit, 2, "--unpack copy");
    assert.ok(!existsSync(sandbox.path("copy")) && !existsSync(sandbox.path("x")));
  }
  const reach = (record) => record.replace('"inputs":{', '$&"../nb.md":""');
  assert.match(verifyEdited(sandbox, (text) => editEntry(text, "record", reach), 2), /outside it/);
});

test("a record and a submission of version 1 open", () => {
  const sandbox = new Sandbox().copy("tests/releases/version-1");
  const answer = (flags) => JSON.parse(sandbox.expect(`perfnote eval ${flags} 'sum(points.y)'`).stdout).value;
  assert.equal(answer("nb.md --record record"), 6);
  assert.match(sandbox.shell("perfnote verify nb.submission.html --unpack copy").stderr, /by A Student \(id 007\)/);
  assert.equal(sandbox.read("copy/nb.md"), sandbox.read("nb.md"));
  assert.equal(answer("copy/nb.md --record copy/submitted.record"), 6);
});
