// Services that fail, runs that end badly around them, and what is measured of them.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { Sandbox, block, until } from "./sandbox.js";

const server = readFileSync("tests/cases/service/server.c", "utf8");
const visit = 'cat <"/dev/tcp/127.0.0.1/$web_port"';
const notebook = (...blocks) => block("c server file=server.c") + blocks.join("");
const withServer = (...blocks) => new Sandbox({ "server.c": server, "nb.md": notebook(...blocks) });

for (const [manner, command, message] of [
  ["fails at once", "sleep 600 & exit 3", /exited with status 3 before it listened/],
  ["ends at once", "true", /ended before it listened/],
  ["never listens", "sleep 600", /did not listen within 2 s/],
  ["listens elsewhere", "./server 0", /listens on port (\d+) instead of \d+.*port=\1/],
]) {
  test(`a service that ${manner} fails with its log, and stops only the blocks that name it`, () => {
    const sandbox = withServer(
      block("service web startup=2s", `echo last-$(echo words); ${command}`),
      block("sh apart", "echo ran"),
      block("bench", "a: touch $NOTEBOOK_DIR/used $web_port"),
      block("stop web"),
    );
    const { stderr } = sandbox.expect("perfnote run nb.md", 1);
    assert.match(stderr, message);
    assert.match(stderr, /last-words/);
    assert.match(sandbox.pageText(), /last-words/);
    assert.equal(sandbox.value("apart.stdout"), "ran");
    assert.ok(!existsSync(sandbox.path("used")));
  });
}

test("another's socket on the port does not make a service ready", () => {
  const sandbox = withServer(block("service web", "./server $PORT"), block("service twin port=web.port", "sleep 0.3; ./server $PORT"));
  assert.match(sandbox.expect("perfnote run nb.md", 1).stderr, /Address already in use[^]*before it listened/);
});

for (const manner of ["plain", "daemon"]) {
  test(`a ${manner} server that is killed later has failed, and nothing is stale for that`, () => {
    const sandbox = withServer(
      block("service web", `./server $PORT ${manner}`),
      block("profile before pid=web.pid duration=10ms mode=wall"),
      block("sh", `${visit}; kill -9 $web_pid; while (${visit}) &>/dev/null; do :; done; sleep 0.5`),
      block("sh", "touch $NOTEBOOK_DIR/used $web_port"),
    );
    const { stderr } = sandbox.expect("perfnote run nb.md", 1);
    assert.match(stderr, /was killed by SIGKILL.*after it had begun to listen/);
    assert.doesNotMatch(stderr, /stale/);
    assert.match(sandbox.pageText(), /served visitor 1/);
    assert.equal(sandbox.value("web.status").value, 137);
    assert.ok(!existsSync(sandbox.path("used")));
  });
}

for (const [answer, status] of [["exit 1", 0], ["kill -SEGV $$", 1]]) {
  test(`a service that answers SIGTERM with ${answer} gives status ${status}`, () => {
    const sandbox = withServer(block("service web", `trap 'echo good-$(echo bye); ${answer}' TERM; ./server $PORT & wait`));
    sandbox.expect("perfnote run nb.md", status);
    assert.match(sandbox.pageText(), /good-bye/);
  });
}

test("a service on either host of a link has that host's address", (t) => {
  const sandbox = withServer(
    block("link wan"),
    ...["client", "server"].map((host) => block(`service on_${host} on=wan.${host}`, "./server $PORT anywhere")),
    block("sh there on=wan.client", 'cat <"/dev/tcp/$SERVER/$on_server_port"; echo "http://$CLIENT:$on_client_port"'),
  );
  if (sandbox.expect("perfnote run nb.md").stderr.includes("skipped")) return t.skip("namespaces are forbidden here");
  assert.equal(sandbox.value("there.stdout"), `1\n${sandbox.value("on_client.url")}`);
});

test("a flood of log is cut to its head and tail", () => {
  const sandbox = withServer(block("service web", "seq 1000000 >&2; ./server $PORT"));
  sandbox.expect("perfnote run nb.md");
  const log = sandbox.value("web.log");
  assert.match(log, /^1\n2\n[^]*\n1000000\n$/);
  assert.ok(log.length < 500_000);
});

for (const signal of ["SIGINT", "SIGKILL"]) {
  test(`no process of a daemon outlives ${signal}`, async (t) => {
    const sandbox = withServer(
      block("service web", "./server $PORT daemon"),
      block("sh", `${visit}; cd $NOTEBOOK_DIR; echo $web_pid $(cat /proc/$web_pid/task/*/children) >new; mv new pids; sleep 600`),
    );
    const run = sandbox.start(t, "run", "nb.md");
    await until(() => existsSync(sandbox.path("pids")));
    const pids = sandbox.read("pids").match(/\d+/g);
    assert.equal(pids.length, 2);
    process.kill(-run.pid, signal);
    await once(run, "exit");
    await until(() => pids.every((pid) => !existsSync(`/proc/${pid}`)));
    if (signal === "SIGINT") assert.equal(sandbox.value("web.status").value, 143);
  });
}

test("a profile of a daemon sees its worker, and a stopped service cannot be profiled", () => {
  const sandbox = withServer(
    block("service web", "./server $PORT daemon"),
    block("sh visits", `for i in 1 2 3 4; do ${visit}; done; sleep 0.2`),
    ...["cpu", "offcpu", "wall"].map((mode) => block(`profile ${mode} of=web mode=${mode} during=visits`)),
    block("stop web"),
    block("profile late of=web duration=1s"),
  );
  assert.match(sandbox.expect("perfnote run nb.md", 1).stderr, /the service web has already ended/);
  if (!sandbox.pageText().includes("skipped")) assert.ok(sandbox.value('share(cpu, "work")').value > 0.8);
  assert.ok(sandbox.value("total(offcpu)").value > 0.2);
  assert.ok(sandbox.value("total(wall)").value > 0.4);
});

test("a load reports the service's processor time for each request, and judges the service", () => {
  const options = "rate=40/s duration=0.4s connections=1 patience=60s";
  const sandbox = withServer(
    block("service web", "./server $PORT http"),
    block(`load l ${options} use=true`, "named: web\nspelled: $web_url/"),
    block("load other rate=10/s duration=0.1s connections=1 patience=60s", "url: http://127.0.0.1:$web_port/"),
    block("stop web"),
    block("load late", "named: web"),
  );
  assert.match(sandbox.expect("perfnote run nb.md", 1).stderr, /the service web has already ended/);
  for (const row of ["named", "spelled"]) {
    const seconds = sandbox.value(`l.${row}.service_cpu`).value;
    assert.ok(seconds >= 0.05 && seconds < 0.075, `${seconds} s, for work of 50 ms`);
  }
  assert.match(sandbox.value("l.use.verdict"), /CPU/);
  assert.match(sandbox.shell("perfnote eval nb.md other.url.service_cpu").stderr, /not the name of a service/);
});

test("--changed keeps a measurement of a service, which then gives no totals", () => {
  const blocks = [block("service web", "./server $PORT"), block("bench speed runs=1 warmup=0", `a: ${visit}`)];
  const sandbox = withServer(...blocks);
  sandbox.expect("perfnote run nb.md");
  sandbox.write({ "nb.md": notebook(...blocks, block("sh", visit)) });
  assert.match(sandbox.expect("perfnote run --changed nb.md").stderr, /bench speed.*kept from/);
  assert.match(sandbox.pageText(), /No totals: --changed kept/);
});

test("system calls are counted under strace, and --changed counts them again", (t) => {
  const blocks = [
    block("service web format=strace", "strace -c -f ./server $PORT"),
    block("bench runs=3 warmup=0", `a: ${visit}`),
    block("stop web"),
  ];
  const sandbox = withServer(...blocks);
  if (sandbox.shell("strace -c true").status) return t.skip("strace is missing, or may not trace here");
  for (const more of ["", block("sh", "true")]) {
    sandbox.write({ "nb.md": notebook(...blocks, more) });
    sandbox.expect("perfnote run --changed nb.md");
    assert.equal(sandbox.value("web.report.accept.calls - web.report.accept.errors").value, 3);
  }
});
