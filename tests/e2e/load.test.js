// Loads against servers whose behaviour is known.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Sandbox, block } from "./sandbox.js";

function withMock(...blocks) {
  const notebook = block("service web", `${process.execPath} "$HOME/mock.mjs"`) + blocks.join("");
  return new Sandbox({ "nb.md": notebook }).copy("tests/subjects/mock_http.js", "mock.mjs");
}

const lines = (...paths) => paths.map((path) => `${path}: web/${path}`).join("\n").replace("malformed:", "junk:");
const numbers = (sandbox, row, ...columns) =>
  sandbox.value(`[${columns.map((column) => `${row}.${column}`)}]`).map((quantity) => quantity.value);
const near = (found, wanted, share) => assert.ok(Math.abs(found / wanted - 1) <= share, `${found}, not ${wanted}`);

test("a freeze of 1 s in 4 shows in the percentiles, and Little's law holds", () => {
  const sandbox = withMock(block("load l rate=1000/s duration=4s patience=20s", "web: web/freeze"));
  sandbox.expect("perfnote run nb.md");
  const [requests, errors, p90, p99, max] = numbers(sandbox, "l.web", "requests", "errors", "p90", "p99", "max");
  assert.deepEqual([requests, errors], [4000, 0]);
  // A busy machine lengthens the freeze, so the upper bounds are held on a simulated clock, in load_test.c.
  assert.ok(p90 > 0.54 && p99 > 0.864 && max > 0.9, `${p90}, ${p99}, ${max}`);
  near(...numbers(sandbox, "l.web", "in_flight", "little"), 0.1);
  assert.equal(sandbox.value("sum(l.latencies.count)").value, 4000);
  assert.match(sandbox.pageText(), /Little's law holds/);
});

test("chunked, split and other proper replies are read whole", () => {
  const paths = ["chunked", "split", "hinted", "closing"];
  const options = "rate=100/s duration=0.1s connections=2 patience=20s";
  const sandbox = withMock(
    block(`load l ${options}`, lines(...paths)),
    block(`load h ${options} method=HEAD runs=5 warmup=1`, lines("head")),
  );
  sandbox.expect("perfnote run nb.md");
  for (const path of paths)
    assert.deepEqual(numbers(sandbox, `l.${path}`, "status_2xx", "errors", "connects"), [10, 0, path === "closing" ? 10 : 2]);
  assert.equal(sandbox.value("sum(h.statuses.count)").value, 50, "the warm-up does not count");
  assert.notEqual(sandbox.value("h.head.p50").low, null);
  assert.equal(sandbox.value("l.split.p50").low, null, "one run gives no interval");
});

test("each way to fail is counted as what it is", () => {
  const faults = { busy: "status_5xx", junk: "malformed", overlong: "malformed", headers: "malformed", upgrade: "malformed", reset: "resets", cut: "resets" };
  const sandbox = withMock(
    block("load l rate=100/s duration=0.1s patience=20s", lines("busy", "malformed", "overlong", "headers", "upgrade", "reset", "cut")),
    block("load t rate=40/s duration=0.1s patience=1s", lines("silent", "endless")),
  );
  sandbox.expect("perfnote run nb.md");
  for (const [label, column] of Object.entries(faults))
    assert.deepEqual(numbers(sandbox, `l.${label}`, "requests", "errors", column), [10, 5, 5], label);
  for (const label of ["silent", "endless"]) {
    const [timeouts, max] = numbers(sandbox, `t.${label}`, "timeouts", "max");
    assert.ok(timeouts === 2 && max >= 1, `${label}: ${timeouts}, ${max}`);
  }
  assert.equal(sandbox.value("sum(filter(l.statuses, status == 503).count)").value, 5);
  assert.match(sandbox.pageText(), /Some requests failed: 5 had a 5xx status \(busy\).*The rate was missed/s);
});

test("an impossible rate is reported, and every request is accounted for", () => {
  const sandbox = withMock(block("load l rate=1e8/s duration=0.5s connections=2 patience=1s", lines("slow")));
  sandbox.expect("perfnote run nb.md");
  const [requests, rate] = numbers(sandbox, "l.slow", "requests", "rate");
  assert.ok(requests === 5e7 && rate > 0 && rate <= 25, `${requests}, ${rate}`);
  assert.match(sandbox.pageText(), /The rate was missed.*Requests queued for a connection/s);
});

test("the method, headers and a large body arrive as written", () => {
  const body = "x".repeat(500_000);
  const options = `#| headers: {X-Trial: a b, Host: lab}\n#| body: ${body}\n`;
  const sandbox = withMock(block("load rate=1/s duration=0.1s method=PUT keep-alive=false", options + "web: $web_url/keep?a b"));
  sandbox.expect("perfnote run nb.md");
  const head = "PUT /keep?a%20b HTTP/1.1\r\nX-Trial: a b\r\nHost: lab\r\nConnection: close\r\nContent-Length: 500000\r\n\r\n";
  assert.ok(sandbox.read("requests") === head + body, sandbox.read("requests").slice(0, 200));
});

test("a load that cannot work says why", () => {
  const sandbox = withMock(
    block("load error=true duration=0.1s", "web/garbage"),
    block("load error=true connections=400", "web"),
    block("stop web"),
    block("load error=true", "http://127.0.0.1:$web_port/"),
  );
  sandbox.expect("ulimit -n 300; perfnote run nb.md");
  const causes = /no HTTP reply to any.*needs 416 descriptors, and the hard limit is 300.*could not connect.*Connection refused/s;
  assert.match(sandbox.pageText(), causes);
});

test("counts agree with nginx's log, with more connections than the soft limit allows", () => {
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path .;`).join(" ");
  const sandbox = new Sandbox({
    "nginx.conf": `daemon off; master_process off; pid nginx.pid; events { worker_connections 800; }
      http { ${temporary} access_log access.log; server { listen 127.0.0.1:PORT; return 200 ok; } }`,
    "nb.md":
      block("service web", 'cd; ulimit -Sn 900; sed "s/PORT/$PORT/" nginx.conf >at.conf; PATH=$PATH:/usr/sbin; exec nginx -p . -e stderr -c at.conf') +
      block("load peak duration=0.3s connections=300 patience=20s", "web: web") +
      block("load fresh rate=500/s duration=0.3s keep-alive=false patience=20s", "web: web") +
      block("stop web"),
  });
  sandbox.expect("ulimit -Sn 200; perfnote run nb.md");
  assert.deepEqual(numbers(sandbox, "fresh.web", "requests", "connects", "errors"), [150, 150, 0]);
  const [requests, errors, inFlight] = numbers(sandbox, "peak.web", "requests", "errors", "in_flight");
  assert.deepEqual([sandbox.read("access.log").split("\n").length - 1, errors], [requests + 150, 0]);
  near(inFlight, 300, 0.3);
  assert.equal(sandbox.value("peak.began + 0.3 s <= peak.ended <= fresh.began < peak.began + 1 h"), true);
});

test("a load is a partner or a companion", () => {
  const sandbox = withMock(
    block("load first rate=100/s duration=1s", "web: web"),
    block("sh beside during=first", "echo here"),
    block("sh partner", "sleep 1.5"),
    block("load second rate=100/s duration=200s during=partner", "web: web"),
  );
  sandbox.expect("perfnote run nb.md");
  assert.match(sandbox.value("beside.stdout"), /here/);
  const [requests, errors] = numbers(sandbox, "second.web", "requests", "errors");
  assert.ok(requests > 0 && requests < 10_000 && errors === 0, `${requests}, ${errors}`);
});

test("a load crosses a link, whose round trip is in its latency", (t) => {
  const sandbox = new Sandbox({
    "nb.md":
      block("link wan delay=40ms") +
      block("service web on=wan.server", `ADDRESS=$SERVER ${process.execPath} "$HOME/mock.mjs"`) +
      block("load l on=wan.client rate=100/s duration=0.3s patience=20s", "web: web"),
  }).copy("tests/subjects/mock_http.js", "mock.mjs");
  if (sandbox.shell("unshare -rn true").status) return t.skip("there are no network namespaces");
  sandbox.expect("perfnote run nb.md");
  const [replies, p50] = numbers(sandbox, "l.web", "status_2xx", "p50");
  assert.ok(replies === 30 && p50 >= 0.04, `${replies}, ${p50}`);
});

test("an interrupt ends a load, and the page is written", { timeout: 60_000 }, async (t) => {
  const sandbox = withMock(block("load rate=50/s duration=200s", "web/keep"));
  const child = sandbox.start(t, "run", "nb.md");
  while (!existsSync(sandbox.path("requests"))) await sleep(20, null, { signal: t.signal });
  child.kill("SIGINT");
  await once(child, "exit");
  assert.match(sandbox.pageText(), /interrupted/);
});

test("a target beyond loopback takes --allow-host", (t) => {
  const sandbox = new Sandbox();
  if (sandbox.shell("unshare -rn true").status) return t.skip("there are no network namespaces");
  const isolated = (line, status) => sandbox.expect(`unshare -rn ${line}`, status).stderr;
  for (const host of ["192.0.2.1", "127.0.0.1.invalid", "localhost.invalid", "[2001:db8::1]", "0.0.0.0"]) {
    sandbox.write({ "far.md": block("load", `far: http://${host}:$port/`) });
    for (const command of ["check", "run"]) assert.match(isolated(`perfnote ${command} far.md`, 2), /far.md:2:.*--allow-host/);
  }
  sandbox.write({ "far.md": block("sh", "export FAR=192.0.2.1") + block("load", "http://$FAR/") });
  assert.match(isolated("perfnote run --allow-host 192.0.2.2 far.md", 1), /--allow-host 192.0.2.1/);
  assert.match(isolated("perfnote run --allow-host 192.0.2.1 far.md", 1), /Network is unreachable/);
  sandbox.write({ "near.md": block("load", "http://localhost:81\nhttp://127.8.0.1\nhttp://[::1]:81/") });
  isolated("perfnote check near.md", 0);
});

test("a line whose service was skipped, or failed as it may, leaves the others to run", () => {
  const sandbox = withMock(
    block("service absent needs=no-such-tool", "no-such-tool"),
    block("service refused error=true", "false"),
    block("load some duration=100ms patience=20s use=true", "first: absent/path\nsecond: refused\nthird: web"),
    block("load none duration=100ms", "first: absent"),
    block("check", "some.third.requests > 0\nsome.first.p99 < 1 s\nnone.first.p99 < 1 s"),
  );
  assert.match(sandbox.expect("perfnote run nb.md").stderr, /2 blocks skipped, 1 of 1 check held, 2 checks skipped/);
  assert.deepEqual([...new Set(sandbox.value("some.latencies.label"))], ["third"]);
  const page = sandbox.pageText();
  assert.match(sandbox.read("out/nb.html"), /<td>third<.*<td class="numeric" data-value="1">/, "third is relative to itself");
  assert.match(page, /rows were skipped: no-such-tool is not installed.*rows were skipped: .*service refused failed/s);
  assert.equal(page.match(/apt install no-such-tool/g).length, 3, "the remedy is at the top, the service and the rows");
  sandbox.expect("perfnote render --strict nb.md", 1);
});

test("a sweep over truths gives each row its own line of percentiles", () => {
  const sandbox = withMock(block("load l duration=100ms patience=20s keep-alive=kept", "#| sweep: {kept: [true, false]}\na: web\nb: web"));
  sandbox.expect("perfnote run nb.md");
  const figure = sandbox.read("out/nb.html").split("<figure").find((each) => each.includes("Latency by percentile, over"));
  for (const row of ["a, kept=true", "a, kept=false", "b, kept=true", "b, kept=false"]) assert.ok(figure.includes(row), row);
});
