// A run with a link, a service, a profile and a chart, cut short by kill -9 or by a full disk at many points.
// KILLS sets how many: KILLS=100 make test-e2e E2E_TESTS=tests/e2e/kills.test.js
import assert from "node:assert/strict";
import { readFileSync, readdirSync, readlinkSync } from "node:fs";
import { test } from "node:test";
import { Sandbox, block, until } from "./sandbox.js";

const count = Number(process.env.KILLS ?? 4);
// Multiples of the golden ratio spread evenly between 0 and 1, however many are taken.
const fractions = Array.from({ length: count }, (_, i) => ((i + 1) * 0.6180339887) % 1);
const percentsFree = fractions.slice(0, Math.ceil(count / 3)).map((fraction) => Math.round(100 * fraction));

// Its bench gives the chart new numbers, so that every run has to draw.
const files = {
  "traveller.c": readFileSync("tests/subjects/traveller.c"),
  "nb.md":
    block("c traveller file=traveller.c cflags=-O0") +
    block("link wan delay=1ms needs=namespaces") +
    block("service far on=wan.server needs=namespaces", "./traveller serve") +
    block("profile busy", "head -c 10000000 /dev/zero | sha256sum") +
    block("bench speed runs=2 warmup=0", "it: true") +
    block("chart data=speed y=wall type=bar") +
    block("sh last", "echo whole"),
  "tmp/kept": "",
};

/** The processes that work in the sandbox. A private namespace lasts only as long as one of them. */
function processesIn(sandbox) {
  return readdirSync("/proc").filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readlinkSync(`/proc/${pid}/cwd`).startsWith(sandbox.folder);
    } catch {
      return false;
    }
  });
}

test(`kill -9 at ${count} moments damages nothing, and leaves no process or lock`, async () => {
  const sandbox = new Sandbox(files);
  const began = Date.now();
  sandbox.expect("perfnote run nb.md");
  const seconds = (Date.now() - began) / 1000;
  for (const [i, fraction] of fractions.entries()) {
    // With --foreground the signal goes to perfnote alone, and otherwise to its whole group.
    const kill = `timeout ${i % 2 ? "--foreground" : ""} --signal KILL ${seconds * fraction}`;
    sandbox.shell(`TMPDIR=$PWD/tmp ${kill} perfnote run nb.md >/dev/null 2>&1`);
    await until(() => processesIn(sandbox).length === 0);
    assert.match(sandbox.read("out/nb.html"), /<\/html>\n$/, kill);
    assert.equal(sandbox.value("last.stdout"), "whole", kill);
    sandbox.expect("flock --nonblock out/nb/.perfnote true");
  }
  sandbox.expect("TMPDIR=$PWD/tmp perfnote run nb.md");
  // Nobody is left to remove the compiler's scratch files, or gnuplot's, and nothing reads them again.
  const left = readdirSync(sandbox.path("tmp")).filter((name) => !/^(cc|perfnote-gnuplot-)/.test(name));
  assert.deepEqual(left, ["kept"]);
});

test(`a disk that fills at ${percentsFree.length} points is named, and damages nothing`, async (t) => {
  const sandbox = new Sandbox({
    ...files,
    "scenario.sh": `set -ex
      mount -t tmpfs -o size=16m none out
      perfnote run nb.md
      needed=$(du --summarize --block-size=1 out | cut -f1)
      for percent in ${percentsFree.join(" ")}; do
        rm -rf out/filler out/nb/work
        head -c $(($(df --output=avail --block-size=1 out | tail -1) - needed * percent / 100)) /dev/zero >out/filler
        perfnote run nb.md 2>messages || { test $? = 1 && grep -iE 'no space|disk full' messages; } || { cat messages; exit 1; }
        test "$(tail -1 out/nb.html)" = '</html>'
        for record in out/nb/records/*; do perfnote eval --record "$record" nb.md speed >/dev/null; done
        test -z "$(find out -name '*.draft-*' -o -name 'nb.html.*')"
      done`,
  });
  const unshare = "unshare --map-root-user --mount";
  if (sandbox.shell(`mkdir out && ${unshare} mount -t tmpfs none out`).status !== 0)
    return t.skip("this machine allows no private mounts");
  sandbox.expect(`${unshare} bash scenario.sh`);
  await until(() => processesIn(sandbox).length === 0);
});
