// Signals, concurrent runs, and running out of memory or disk.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { Sandbox, block, until } from "./sandbox.js";

// Its second block waits, beside a daemon, for as long as the file `hold` exists.
const waiting =
  block("sh first", "echo $((6 * 7))") +
  block(
    "sh second",
    `echo so-$(echo far)
cd "$NOTEBOOK_DIR"
setsid sleep 600 &
echo $! $$ >pids.new && mv pids.new pids
while [ -e hold ]; do sleep 0.02; done`,
  ) +
  block("sh third", "touch finished");

function childrenAreGone(sandbox) {
  return sandbox.read("pids").match(/\d+/g).every((pid) => !existsSync(`/proc/${pid}`));
}

async function startWaiting(t, sandbox) {
  sandbox.expect("rm -f pids finished; touch hold");
  const run = sandbox.start(t, "run", "nb.md");
  await until(() => existsSync(sandbox.path("pids")));
  return run;
}

test("a background job neither blocks the run nor outlives it", () => {
  const sandbox = new Sandbox({ "nb.md": waiting });
  sandbox.expect("perfnote run nb.md");
  assert.ok(childrenAreGone(sandbox));
});

for (const signal of ["SIGINT", "SIGTERM"]) {
  test(`${signal} ends every child and keeps what was finished`, async (t) => {
    const sandbox = new Sandbox({ "nb.md": waiting });
    const run = await startWaiting(t, sandbox);
    process.kill(-run.pid, signal);
    const [status] = await once(run, "exit");
    assert.notEqual(status, 0);
    assert.ok(childrenAreGone(sandbox));
    assert.ok(!existsSync(sandbox.path("finished")));
    assert.equal(sandbox.value("first.stdout"), "42");
    assert.match(sandbox.pageText(), /so-far/);
    assert.match(sandbox.pageText(), /interrupted/);
  });
}

test("an interrupt starts no further notebook", async (t) => {
  const sandbox = new Sandbox({ "nb.md": waiting, "next.md": block("sh", "true"), hold: "" });
  const run = sandbox.start(t, "run", "nb.md", "next.md");
  await until(() => existsSync(sandbox.path("pids")));
  process.kill(-run.pid, "SIGINT");
  assert.deepEqual(await once(run, "exit"), [1, null]);
  assert.ok(existsSync(sandbox.path("out/nb.html")));
  assert.ok(!existsSync(sandbox.path("out/next/records")));
});

test("only a terminal gets a live line, with a bar", () => {
  const sandbox = new Sandbox({ "nb.md": block("bench speed runs=3 warmup=0", "a: sleep 0.3") });
  const live = sandbox.expect("TERM=xterm script -qec 'perfnote run nb.md' /dev/null").stdout;
  assert.match(live, /\r\[1\/1\] bench speed .*\[#+-+\]/);
  assert.ok(!sandbox.expect("TERM=xterm perfnote run nb.md").stderr.includes("\r"));
});

test("after kill -9 no child remains, and the earlier record and page are whole", async (t) => {
  const sandbox = new Sandbox({ "nb.md": waiting });
  sandbox.expect("perfnote run nb.md");
  const page = sandbox.read("out/nb.html");
  const run = await startWaiting(t, sandbox);
  process.kill(-run.pid, "SIGKILL");
  await until(() => childrenAreGone(sandbox));
  assert.equal(sandbox.read("out/nb.html"), page);
  assert.equal(sandbox.value("second.status").value, 0);
  sandbox.expect("rm hold; perfnote run nb.md");
});

test("a run locks its own folder, and warns others", async (t) => {
  const sandbox = new Sandbox({ "nb.md": waiting, "other.md": block("sh", "true") });
  // It must be seen even though it started beside a run that has since ended.
  const earlier = new Sandbox({ "nb.md": waiting });
  const first = await startWaiting(t, earlier);
  const run = await startWaiting(t, sandbox);
  const ended = once(first, "exit");
  earlier.expect("rm hold");
  await ended;
  assert.match(sandbox.expect("perfnote run nb.md", 2).stderr, /another run is using out\/nb/);
  assert.match(sandbox.expect("perfnote run other.md").stderr, /another perfnote is measuring/);
  sandbox.expect("rm hold");
  assert.deepEqual(await once(run, "exit"), [0, null]);
});

test("of 200 MB of output, the head and tail are kept in under 100 MB", () => {
  // Each stream overflows. Most goes to standard error, since a pipe is far quicker than a terminal.
  const flood = `echo he$(echo ad)line; yes 0123456789 | head -c 20000000
{ yes 0123456789 | head -c 180000000; echo; echo ta$(echo il)line; } >&2`;
  const sandbox = new Sandbox({ "nb.md": block("sh", flood) });
  sandbox.expect("command time --format %M --output peak perfnote run nb.md");
  assert.match(sandbox.pageText(), /headline.*MB of output left out.*tailline/s);
  assert.ok(sandbox.read("out/nb.html").length < 200_000);
  // AddressSanitizer holds freed memory back.
  if (!process.env.PERFNOTE_SANITIZED) assert.ok(sandbox.read("peak") * 1024 < 100e6, sandbox.read("peak"));
});

test("a full disk is reported, and leaves the earlier record and page whole", (t) => {
  const sandbox = new Sandbox({
    "nb.md": block("sh said", "echo $WORD; head -c ${FILL:-0} /dev/zero >filler || true"),
    "scenario.sh": `set -e
      mount -t tmpfs -o size=1m none out
      WORD=old perfnote run nb.md
      cp out/nb.html before.html
      WORD=new FILL=2M perfnote run nb.md 2>messages || echo $? >status
      cmp out/nb.html before.html
      perfnote eval nb.md said.stdout >value
      ls out out/nb/records >listing`,
  });
  const unshare = "unshare --map-root-user --mount";
  if (sandbox.shell(`mkdir out && ${unshare} mount -t tmpfs none out`).status !== 0)
    return t.skip("this machine allows no private mounts");
  sandbox.expect(`${unshare} bash scenario.sh`);
  assert.equal(sandbox.read("status"), "1\n");
  assert.match(sandbox.read("messages"), /No space left on device/);
  assert.equal(JSON.parse(sandbox.read("value")), "old");
  assert.equal(sandbox.read("listing"), "out:\nnb\nnb.html\n\nout/nb/records:\n0001\n");
});

test("no field of a record can be damaged so that render crashes", () => {
  const sandbox = new Sandbox({
    "nb.md":
      block("sh said", "echo hello") +
      block("bench speed runs=5 output=false", "a: true") +
      "`{calc} speed.a.wall / said.wall` `{calc} said.stdout`\n",
  });
  sandbox.expect("perfnote run nb.md");
  const file = "out/nb/records/0001/record.json";
  const record = JSON.parse(sandbox.read(file));
  const damages = [null, "", -1, [], {}];
  const variants = {};
  const seen = new Set();
  (function damageFields(node, parentKey) {
    for (const [key, value] of Object.entries(node)) {
      const field = `${parentKey}.${Array.isArray(node) ? "item" : key}`;
      if (!seen.has(field)) {
        node[key] = damages[seen.size % damages.length];
        variants[`damaged/${seen.add(field).size}`] = JSON.stringify(record);
        node[key] = value;
      }
      if (value && typeof value === "object") damageFields(value, key);
    }
  })(record, "");
  sandbox.write(variants);
  for (const name of Object.keys(variants)) {
    const { status, stderr } = sandbox.shell(`cp ${name} ${file} && perfnote render nb.md`);
    assert.ok([0, 1, 2].includes(status) && !/CRITICAL/.test(stderr), `${variants[name]}\n${stderr}`);
  }
});
