// Runs each folder of tests/cases, whose README describes expected.txt.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { Sandbox } from "./sandbox.js";

function assertHolds(whole, part, wanted) {
  const at = whole.indexOf(part);
  const excerpt = wanted ? whole.replace(/\n\s*/g, "\n").slice(-3000) : whole.slice(Math.max(0, at - 200), at + 200);
  assert.ok(at >= 0 === wanted, `${wanted ? "missing from" : "found in"}:\n${excerpt}`);
}

const expectations = {
  status: (text, result) => assert.equal(result.status, Number(text), result.stdout + result.stderr),
  says: (text, result) => assertHolds(result.stderr, text, true),
  "never-says": (text, result) => assertHolds(result.stderr, text, false),
  prints: (text, result) => assertHolds(result.stdout, text, true),
  shows: (text, _, sandbox) => assertHolds(sandbox.pageText(), text, true),
  hides: (text, _, sandbox) => assertHolds(sandbox.pageText() + sandbox.read("out/nb.html"), text, false),
  html: (text, _, sandbox) => assertHolds(sandbox.read("out/nb.html"), text, true),
  "no-html": (text, _, sandbox) => assertHolds(sandbox.read("out/nb.html"), text, false),
  value: (text, _, sandbox) => {
    const [expression, json] = text.split(" is ");
    const value = sandbox.value(expression);
    assert.deepEqual(value?.value ?? value, JSON.parse(json));
  },
};

function runCase(folder) {
  const sandbox = new Sandbox().copy(folder);
  const lines = readFileSync(`${folder}/expected.txt`, "utf8").split("\n");
  const failures = [];
  let result;
  lines.forEach((line, index) => {
    if (!line || line.startsWith("#")) return;
    const [, word, text] = line.match(/^(\S+) *(.*)/);
    try {
      if (word !== "$") return expectations[word](text, result, sandbox);
      result = sandbox.shell(text);
      if (!lines[index + 1]?.startsWith("status ")) expectations.status("0", result);
    } catch (error) {
      failures.push(`${folder}/expected.txt:${index + 1}: ${line}\n${error.message}`);
    }
  });
  assert.ok(result, "expected.txt has no command");
  if (failures.length) assert.fail(failures.join("\n\n"));
}

const folders = readdirSync("tests/cases", { withFileTypes: true }).filter((entry) => entry.isDirectory());
const chosen = folders.filter(({ name }) => !process.env.CASE || process.env.CASE === name);
assert.ok(chosen.length, `tests/cases has no folder called ${process.env.CASE}`);
for (const { name } of chosen) {
  test(name, () => runCase(`tests/cases/${name}`));
}
