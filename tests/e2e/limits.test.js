// Notebooks far past a limit of docs/limits.md are refused in few words, and in little memory and CPU time.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Sandbox, block } from "./sandbox.js";

const times = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join("");
const doubling = (first, twice) =>
  block("calc", `a0 = ${first}\n${times(60, (i) => `a${i + 1} = ${twice.replaceAll("@", `a${i}`)}\n`)}`);

const notebooks = {
  "at most 1000 files": "{{< include part.md >}}\n".repeat(200_000),
  "at most 100 columns": `${"|a".repeat(100_000)}|\n${"|-".repeat(100_000)}|\n`,
  "at most 200 columns deep": `${">".repeat(1_000_000)} a\n`,
  "nested too deeply": `---\na: ${"[".repeat(1_000_000)}\n---\n`,
  "at most 100 characters": block(`sh ${"a".repeat(1_000_000)}`, "true"),
  "at most 500 points": block("bench", `#| sweep: {n: [${times(100_000, (i) => `${i},`)}]}\na: true`),
  "more than 200 operations deep": block("calc", `a = ${"(".repeat(30_000)}`),
  "more than 1000 lists, records and tables": doubling("1", "{one: @, more: [@]}"),
  "20 million rows": block("calc", `a = table(x=[${"1,".repeat(3200)}1])\nb = join(a, a, x)\nc = stack(b, b)`),
};

// AddressSanitizer reserves terabytes of address space.
const caps = process.env.PERFNOTE_SANITIZED ? "" : "ulimit -v 2000000 -t 60;";

for (const [message, notebook] of Object.entries(notebooks)) {
  test(message, () => {
    const sandbox = new Sandbox({ "nb.md": notebook, "part.md": "a\n" });
    const { stderr } = sandbox.expect(`${caps} perfnote check nb.md`, 2);
    assert.ok(stderr.includes(message) && stderr.length < 2000, stderr.slice(0, 2000));
  });
}

test("a figure that is too large is refused at its block", () => {
  const sandbox = new Sandbox({ "nb.md": block("gnuplot", "set samples 300000; plot x with points") });
  assert.match(sandbox.expect("perfnote run nb.md", 1).stderr, /nb.md:2:1: gnuplot drew a figure larger than 16 MiB/);
});

test("a record that does not fit in memory is refused", { skip: !caps }, () => {
  const sandbox = new Sandbox({ "nb.md": block("sh", "true") });
  sandbox.expect("perfnote run nb.md && truncate --size 1000M out/nb/records/0001/large.txt");
  assert.match(sandbox.expect("ulimit -v 900000; perfnote render nb.md", 2).stderr, /not enough memory/);
});
