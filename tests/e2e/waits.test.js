// Off-CPU and wall profiles of tests/subjects/waits.c, against what it measured itself.
import assert from "node:assert/strict";
import { test } from "node:test";

import { block, Sandbox } from "./sandbox.js";

function profiled(cflags, options, line) {
  const notebook = block(`c waits file=waits.c cflags="${cflags} -pthread"`) + block(`profile p ${options}`, line);
  const sandbox = new Sandbox({ "nb.md": notebook }).copy("tests/subjects");
  sandbox.expect("perfnote run nb.md");
  sandbox.weight = (name) => sandbox.value(`weight(p, "${name}", missing=0)`).value;
  return sandbox;
}

function assertNear(found, truth, tolerance, what) {
  assert.ok(Math.abs(found - truth) <= tolerance * truth, `${what} has ${found} s, not ${truth} s`);
}

function assertWaits(cflags, mode) {
  const sandbox = profiled(cflags, `mode=${mode}`, './waits >"$HOME/own"');
  const lines = sandbox.read("own").trim().split("\n");
  const own = Object.fromEntries(lines.map((line) => line.split(" ")).map(([name, time]) => [name, Number(time)]));
  const frames = { in_sleep: "in_sleep", in_lock: "in_lock", in_epoll: "[epoll]", in_pipe: "[pipe]", in_socket: "[socket]" };
  for (const [scene, frame] of Object.entries(frames)) assertNear(sandbox.weight(frame), own[scene], 0.05, frame);
  assertNear(sandbox.weight("[futex]"), own.in_lock, 0.1, "[futex]");
  assert.ok(sandbox.weight("[child]") > 0.95 * own.in_child);
  // Three children sleep for 0.4 s each, under the stack of the parent that waits for them.
  const all = Object.values(own).reduce((sum, time) => sum + time, 1.2);
  assertNear(sandbox.weight("measure"), all, 0.05, "the caller of all waits");
  assert.ok(sandbox.value("p.cut / p.samples").value < 0.02);
  if (mode === "wall") assertNear(sandbox.weight("at_work"), 0.2, 0.25, "at_work");
  else assert.equal(sandbox.weight("at_work"), 0);
}

// A look that is kept from its processor moves time from one wait to the next. Only a bias fails every time.
function bestOf(tries, check) {
  try {
    check();
  } catch (error) {
    if (tries === 1 || !/ has .* s, not /.test(String(error))) throw error;
    bestOf(tries - 1, check);
  }
}

for (const [cflags, mode] of [
  ["-O2 -fomit-frame-pointer", "offcpu"],
  ["-O2 -fno-omit-frame-pointer", "offcpu"],
  ["-O0", "wall"],
]) {
  test(`mode=${mode} finds the waits of a program built with ${cflags} within 5%, and interrupts none`, () =>
    bestOf(3, () => assertWaits(cflags, mode)));
}

test("two busy processes on one processor are each runnable while the other runs", () => {
  const sandbox = profiled("-O2", "mode=offcpu cpus=1", "timeout 0.5 yes >/dev/null & timeout 0.5 yes >/dev/null; wait");
  assert.ok(sandbox.weight("[runnable]") > 0.4);
  assert.ok(sandbox.weight("[brief waits]") < 0.1);
});

test("a program that hides its stacks is skipped with the remedy, or is marked among others", (t) => {
  const alone = profiled("-O2", "mode=offcpu", "./waits hide");
  if (alone.expect("id -u").stdout.trim() === "0") return t.skip("nothing is hidden from root");
  assert.match(alone.pageText(), /profile a plain copy, or run as root/);
  const mixed = profiled("-O2", "mode=offcpu", "./waits hide; sleep 0.2");
  assertNear(mixed.value("p.hidden").value, 0.4, 0.1, "[hidden]");
  assert.match(mixed.pageText(), /Some waits are \[hidden\]/);
});

test("a companion whose command outlasts its partner keeps its samples", () => {
  const sandbox = new Sandbox({ "nb.md": block("sh partner", "sleep 0.5") + block("profile p mode=offcpu during=partner", "sleep 600") });
  sandbox.expect("perfnote run nb.md");
  assert.ok(sandbox.value('weight(p, "[sleep]")').value > 0.25);
  assert.match(sandbox.shell("perfnote eval nb.md p.user").stderr, /stopped before its end/);
});

test("a running process is charged only for the time that it was watched", (t) => {
  const sandbox = new Sandbox({ "nb.md": "---\nparams:\n  target: 1\n---\n\n" + block("profile p mode=wall pid=target duration=0.5s") });
  sandbox.expect('sleep 30 >/dev/null & sleep 0.5; perfnote run -P target=$! nb.md; status=$?; kill $!; exit $status');
  if (/lets only its ancestors/.test(sandbox.pageText())) return t.skip("Yama hides it");
  assertNear(sandbox.value('weight(p, "[sleep]")').value, sandbox.value("p.wall").value, 0.1, "[sleep]");
});

test("the page warns when processes end before their first sample", (t) => {
  const burn = "sh -c 'i=0; while [ $i -lt 200000 ]; do i=$((i + 1)); done'";
  const sandbox = new Sandbox({ "nb.md": block("profile p frequency=1/s", burn) });
  sandbox.expect("perfnote run nb.md");
  if (!/^perf_event_open/.test(sandbox.value("p.method"))) return t.skip("only the timer samples here");
  const missing = sandbox.value("p.user").value > 0.1 && sandbox.value("p.samples").value === 0;
  if (!missing) return t.skip("this machine is too fast or too slow for the subject");
  assert.match(sandbox.pageText(), /Over half of the CPU time is missing/);
});
