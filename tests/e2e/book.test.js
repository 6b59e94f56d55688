// The lab book, and a profile whose true answer is known.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { Sandbox, block } from "./sandbox.js";
import { solutionPhrases } from "./solutions.js";

/** Parameters that make each chapter quick. */
const small = {
  "07-scaling-laws.md": "-P limit=300000 -P runs=5 -P span=30ms",
  "01-cpu-profiling.md": "-P requests=40000 -P runs=5",
  "02-memory.md": "-P entries=10000 -P mebibytes=8 -P steps=100000 -P runs=5",
  "03-locks.md": "-P adds=100000 -P traced_adds=50000 -P runs=5",
  "04-network.md": "-P length=--bytes=256K -P round_trip=4ms -P runs=1",
  "05-epoll-io-uring.md": "-P span=40ms -P runs=2 -P freeze=50ms -P crowd=200",
  "06-method.md": "-P seconds=0.5 -P glance=0.03 -P mebibytes=20",
  "08-caches-and-branches.md": "-P size=200 -P model_size=136 -P steps=100000 -P largest=32768 -P power=128 -P visits=1048576",
  "09-flame-graphs.md": "-P invoices=45 -P runs=2",
  "11-postmortem.md": "-P phase=1s -P replay=0.3s",
  "12-toolbox.md": "-P seconds=1 -P files=500",
  "10-tracing-and-io.md": "-P lines=500 -P writes=50 -P mebibytes=2 -P seconds=0.3",
};

const chapters = readdirSync("notebooks").filter((file) => file.startsWith(process.env.CHAPTER ?? ""));
assert.ok(chapters.length, `no file in notebooks begins with ${process.env.CHAPTER}`);
for (const name of chapters) {
  test(`notebooks/${name} passes, in both editions`, () => {
    const sandbox = new Sandbox().copy("notebooks", "notebooks").copy("subjects", "subjects");
    const teachers = sandbox.read(sandbox.expect(`perfnote run --solutions ${small[name]} notebooks/${name}`).stdout.trim());
    const students = sandbox.read(sandbox.expect(`perfnote render notebooks/${name}`).stdout.trim());
    assert.match(teachers, /<\/html>\s*$/);
    assert.doesNotMatch(students, /BEGIN SOLUTION/);
    for (const phrase of solutionPhrases(sandbox.read(`notebooks/${name}`))) assert.ok(!students.includes(phrase), phrase);
  });
}

test("60, 30 and 10% under three callers of libc are found within 3 points", () => {
  const sandbox = new Sandbox({
    "nb.md":
      block("c callers file=callers.c") + block("profile direct", "./callers") + block("profile wrapped", "sh -c ./callers"),
  }).copy("tests/subjects");
  sandbox.expect("perfnote run --strict nb.md");
  for (const profile of ["direct", "wrapped"]) {
    for (const [caller, truth] of Object.entries({ sixty: 0.6, thirty: 0.3, ten: 0.1 })) {
      const share = sandbox.value(`share(${profile}, "${caller}")`).value;
      assert.ok(Math.abs(share - truth) <= 0.03, `${caller} has ${share} of ${profile}`);
    }
  }
});
