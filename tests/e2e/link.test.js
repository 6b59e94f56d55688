// Links, measured from their two ends. Only what holds on a loaded machine is asserted.
import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync, readlinkSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Sandbox, block } from "./sandbox.js";

const skip = !/yes +namespaces/.test(new Sandbox().expect("perfnote doctor").stdout) && "namespaces are forbidden here";

function run(options, ...blocks) {
  const opening = block("c traveller file=traveller.c") + block(`link wan ${options}`);
  const sandbox = new Sandbox({
    "traveller.c": readFileSync("tests/subjects/traveller.c"),
    "nb.md": opening + block("service far on=wan.server", "./traveller serve") + blocks.join(""),
  });
  sandbox.expect("perfnote run nb.md");
  return { sandbox, number: (expression) => sandbox.value(expression).value };
}

const travel = (name, errand, ...options) =>
  block(
    `bench ${name} on=wan.client runs=1 warmup=0`,
    [...options.map((option) => `#| ${option}`), `it: ./traveller ${errand.replace(" ", " $far_port ")}`].join("\n"),
  );

test("a sweep changes the delay for each run, and the link is then as before", { skip }, () => {
  const { number } = run(
    "delay=60ms",
    travel("swept", "ping 2", "sweep: {d: [10ms, 100ms]}", "link: {delay: d}"),
    travel("shorter", "ping 1", "link: {delay: 1ms}"),
    travel("after", "ping 2"),
  );
  assert.ok(number("min(swept.least / swept.d)") >= 1);
  assert.ok(number("after.it.least") >= 0.06);
  assert.equal(number("sum(swept.link.forwarded)"), 8);
});

test("neither the rate nor the buffers are exceeded, and the congestion control is the chosen one", { skip }, () => {
  const { number } = run(
    "delay=20ms",
    travel("slow", "stream 500000", "link: {rate: 8Mbit/s}"),
    travel("narrow", "stream 1000000", "link: {buffers: 32KiB}"),
    travel("chosen", "stream 1", "sweep: {name: [reno, cubic]}", "link: {congestion: name}"),
  );
  assert.ok(number("slow.it.goodput") < 1e6);
  assert.ok(number("narrow.it.goodput") < (2 * 32768) / 0.02);
  assert.equal(number('sum(filter(chosen, name == "reno").is_reno)'), 1);
  assert.equal(number("sum(chosen.is_reno)"), 1);
});

test("loss has a direction and follows its seed", { skip }, () => {
  const lossy = (options) => run(`loss=20% ${options}`, travel("sent", "burst 1000"));
  const [first, again, other] = ["seed=1", "seed=1", "seed=2"].map(lossy);
  const lost = ({ number }) => number("sum(sent.link.lost)");
  assert.ok(Math.abs(lost(first) - 200) < 50);
  assert.equal(lost(again), lost(first));
  assert.notEqual(lost(other), lost(first));
  assert.ok(first.number("sent.it.echoes") <= 1000 - lost(first));
  assert.match(first.sandbox.pageText(), new RegExp(`forwarded, ${lost(first)} lost, 0 dropped at the queue`));

  const { number } = run("loss=100% direction=to_client", travel("sent", "burst 100"));
  assert.deepEqual([number("sum(sent.link.forwarded)"), number("sent.it.echoes")], [100, 0]);
});

test("a full queue drops packets", { skip }, () => {
  const { number } = run("rate=80kbit/s queue=3kB", travel("sent", "burst 200"));
  assert.ok(number("sum(sent.link.dropped)") > 100);
  assert.ok(number("sum(sent.link.dropped) + sent.it.echoes") <= 200);
});

test("the page warns when the relay falls behind", { skip }, () => {
  const relay = `$(pgrep -P "$(pgrep -d, -P "$engine")" -x relay)`;
  const { sandbox, number } = run(
    "delay=1ms",
    block("sh", `export engine=$(ps -o ppid= $PPID | tr -d ' ')`),
    block("sh flood on=wan.client", `kill -STOP ${relay}\n./traveller burst $far_port 9000\nkill -CONT ${relay}`),
  );
  assert.ok(number("sum(flood.link.overrun)") >= 9000 - 8192);
  assert.match(sandbox.pageText(), /relay could not keep up/);
});

test("on a bare link, commands keep their user, have a loopback, and may change offloads", { skip }, () => {
  const { sandbox, number } = run(
    "",
    travel("across", "stream 1000000"),
    block("sh outside", "id -u"),
    block("sh inside on=wan.server", "id -u"),
    block("sh own on=wan.server", "SERVER=127.0.0.1 ./traveller stream 1 1 2>&1 || true"),
    block("sh offload on=wan.client", "PATH=$PATH:/usr/sbin\nethtool -K eth0 gro on\nethtool -k eth0"),
    block("profile busy on=wan.client", "./traveller stream $far_port 100000000"),
  );
  assert.ok(number("across.it.goodput") > 0);
  assert.equal(sandbox.value("inside.stdout"), sandbox.value("outside.stdout"));
  assert.match(sandbox.value("own.stdout"), /Connection refused/);
  assert.match(sandbox.value("offload.stdout"), /generic-receive-offload: on/);
});

test("load reaches a service across a link", { skip }, () => {
  const server = `http.createServer((_, reply) => reply.end()).listen(process.env.PORT)`;
  const { number } = run(
    "delay=30ms",
    block("service web on=wan.server", `node -e '${server}'`),
    block("load visits on=wan.client rate=20/s duration=0.5s runs=1", "#| link: {delay: 60ms}\nit: web"),
  );
  assert.equal(number("visits.it.errors"), 0);
  assert.ok(number("visits.it.p50") >= 0.0599);
  assert.ok(number("sum(visits.link.forwarded)") >= 20);
});

function membersOf(userNamespace) {
  return readdirSync("/proc").filter((pid) => {
    try {
      return readlinkSync(`/proc/${pid}/ns/user`) === userNamespace;
    } catch {
      return false;
    }
  });
}

test("nothing is left in a link's namespaces after kill -9", { skip }, async (t) => {
  const wait = "readlink /proc/self/ns/user >~/new\nmv ~/new ~/namespace\nsleep 600";
  const sandbox = new Sandbox({ "nb.md": block("link wan delay=1ms") + block("sh on=wan.client", wait) });
  const engine = sandbox.start(t, "run", "nb.md");
  while (!existsSync(sandbox.path("namespace")) && engine.exitCode === null) await sleep(20);
  const namespace = sandbox.read("namespace").trim();
  assert.ok(membersOf(namespace).length >= 3, "the relay, a launcher and a shell");
  engine.kill("SIGKILL");
  for (let tries = 0; membersOf(namespace).length && tries < 500; tries++) await sleep(20);
  assert.deepEqual(membersOf(namespace), []);
});

test("where namespaces are forbidden, a link and its blocks are skipped, and doctor agrees", { skip }, () => {
  const sandbox = new Sandbox({ "nb.md": block("link wan delay=1ms") + block("sh on=wan.client", "touch ~/ran") });
  // The limit belongs to the new user namespace, and not to the machine.
  const forbidden = (line) =>
    sandbox.expect(`unshare -Ur sh -c 'echo 0 >/proc/sys/user/max_user_namespaces && ${line}'`);
  forbidden("perfnote run nb.md");
  assert.match(sandbox.pageText(), /user\.max_user_namespaces.*needs link wan, which was skipped/s);
  assert.ok(!existsSync(sandbox.path("ran")));
  assert.match(forbidden("perfnote doctor").stdout, /no +namespaces.*\n.*user\.max_user_namespaces/);
});

test("a congestion control that the kernel lacks skips the block", { skip }, () => {
  const { sandbox } = run("", travel("odd", "stream 1", "link: {congestion: nonesuch}"), travel("next", "stream 1"));
  assert.match(sandbox.pageText(), /no congestion control called "nonesuch", only: .*reno/);
});
