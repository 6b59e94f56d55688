// USE verdicts on programs whose limit is known, and counters as a notebook sees them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Sandbox, block } from "./sandbox.js";

const build = (name) => block(`c ${name}`, `//| file: [main.c, ${name}.c]`);

test("each mystery gets its verdict, while an earlier job keeps a processor busy", async (t) => {
  const verdicts = { a: "I/O-bound", b: "CPU-bound", c: "wait-bound", d: "memory-bound" };
  const names = Object.keys(verdicts);
  const sandbox = new Sandbox({
    "nb.md":
      names.map(build).join("") +
      block("sh", "./b 60 &") +
      names.map((name) => block(`sh run_${name} use=true`, `./${name} 2`)).join(""),
  }).copy("subjects/06-method");
  sandbox.expect("perfnote run nb.md");
  for (const [name, verdict] of Object.entries(verdicts)) {
    const skip = name === "a" && sandbox.value("run_a.use.blocked").value < 0.02 && !onDisk(sandbox);
    await t.test(verdict, { skip: skip && "the temporary folder is not on a disk" }, () => {
      assert.equal(sandbox.value(`run_${name}.use.verdict`), verdict, sandbox.value(`run_${name}.use.evidence`));
    });
  }
  assert.ok(sandbox.value("run_c.use.user").value < 0.2, "the earlier job's time is not the block's");
  assert.match(sandbox.pageText(), /Verdict: wait-bound\. By \d+ samples/);
});

function onDisk(sandbox) {
  return /^(ext|xfs|btrfs)/.test(sandbox.expect("stat -f -c %T .").stdout);
}

test("short-lived children count, and their faults do not make a script memory-bound", () => {
  const script = "end=$((SECONDS + 3)); while ((SECONDS < end)); do env true; done";
  const sandbox = new Sandbox({ "nb.md": block("bench forks use=true runs=1 warmup=0", `loop: ${script}`) });
  sandbox.expect("perfnote run nb.md");
  assert.equal(sandbox.value("forks.use.verdict"), "CPU-bound", sandbox.value("forks.use.evidence"));
  assert.ok(Math.abs(sandbox.value("forks.use.faults / forks.loop.faults").value - 1) < 0.05);
});

test("the time of `prepare` is not the block's", () => {
  const body = "#| prepare: sleep 1\nbusy: ./b 0.7";
  const sandbox = new Sandbox({ "nb.md": build("b") + block("bench spin use=true runs=2 warmup=0", body) });
  sandbox.copy("subjects/06-method").expect("perfnote run nb.md");
  assert.ok(sandbox.value("spin.use.asleep").value < 0.2);
});

test("a profile takes `use` too", () => {
  const sandbox = new Sandbox({ "nb.md": block("profile nap use=true", "sleep 1.5") });
  sandbox.expect("perfnote run nb.md");
  assert.equal(sandbox.value("nap.use.verdict"), "wait-bound");
  assert.match(sandbox.pageText(), /Verdict: wait-bound/);
});

test("an event is a column, and a misspelt one is located", () => {
  const sandbox = new Sandbox({
    "nb.md": block('bench work events="page-faults,major-faults" runs=5', "idle: true"),
    "typo.md": block("bench", "#| events: cylces\ntrue"),
  });
  sandbox.expect("perfnote run nb.md");
  assert.ok(sandbox.value("work.idle.page_faults").value > 10);
  assert.equal(sandbox.value("work.idle.major_faults.runs").length, 5);
  assert.match(sandbox.expect("perfnote check typo.md", 2).stderr, /typo\.md:2:.*did you mean "cycles"/);
});
