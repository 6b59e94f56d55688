// What a team does with records: commits them, guards a baseline, compares runs and publishes a site.
import assert from "node:assert/strict";
import { test } from "node:test";
import { block, Sandbox } from "./sandbox.js";

const commit = "git add nb.md && git -c user.name=T -c user.email=t@example.com commit -q --allow-empty -m x";
const head = (box) => box.expect("git rev-parse HEAD").stdout.slice(0, 7);

// The subject reports its own time, so the verdicts do not depend on how busy this machine is.
const subject =
  "---\nparams: {cost: 100}\n---\n\n" +
  block("bench speed runs=7 warmup=0", 'fast: echo "metric: step = $((cost + RANDOM % 3)) ms"') +
  block("calc", "twice = 2 * speed.fast.step");
const guard =
  subject +
  block("data base file=baseline") +
  block("check", "speed.fast.step < 1.2 * base.speed.fast.step\ntwice < 1.2 * base.twice");

test("a committed record gives the same page elsewhere, without out/ or the raw file", () => {
  const here = new Sandbox({
    "nb.md": block("data log file=raw.csv") + block("sh", 'echo "$HOME"') + block("chart", "data: log\nx: n\ny: t"),
    "raw.csv": "n,t\n1,5\n2,7\n",
  });
  here.expect(`git init -q && ${commit} && perfnote run nb.md --record kept/`);
  assert.match(here.pageText(), new RegExp(`Commit${head(here)}\\s`));
  const there = new Sandbox({ "deep/nb.md": here.read("nb.md") }).copy(here.path("kept"), "deep/kept");
  there.expect("perfnote render deep/nb.md --record deep/kept");
  assert.equal(there.read("out/nb.html"), here.read("out/nb.html"));
  assert.match(there.expect("perfnote eval deep/nb.md --record deep/kept 'sum(log.t)'").stdout, /"value": ?12\b/);
  here.expect("echo More. >>nb.md && perfnote run nb.md");
  assert.match(here.pageText(), new RegExp(`${head(here)}-dirty`));
});

test("the commit is that of the run's start, whatever its first block changes", () => {
  const box = new Sandbox({ "nb.md": block("sh", 'echo Changed. >>"$NOTEBOOK_DIR/nb.md"') });
  box.expect(`git init -q && ${commit} && perfnote run nb.md`);
  assert.match(box.pageText(), new RegExp(`Commit${head(box)}\\s`));
});

test("--record replaces only a record, and that one stays in the store", () => {
  const box = new Sandbox({ "nb.md": block("sh", "echo hello"), "notes/mine.txt": "mine" });
  for (const path of ["notes", "nb.md", "."]) box.expect(`perfnote run nb.md --record ${path}`, 2);
  assert.equal(box.read("notes/mine.txt"), "mine");
  box.expect("perfnote render nb.md --record absent", 2);
  box.expect("perfnote run nb.md --record kept && rm -r out");
  const first = box.read("kept/record.json");
  box.expect("perfnote run nb.md --record kept && perfnote run nb.md --record kept");
  assert.equal(box.expect("ls out/nb/records").stdout, "0001\n0002\n0003\n");
  assert.equal(box.read("out/nb/records/0001/record.json"), first);
  assert.equal(box.read("out/nb/records/0003/record.json"), box.read("kept/record.json"));
  box.expect("perfnote run nb.md --record out/nb/records/0001", 2);
});

test("a baseline check fails on a regression, and passes without it", () => {
  const box = new Sandbox({ "nb.md": guard });
  box.expect("perfnote run nb.md --record baseline");
  assert.match(box.expect("perfnote run nb.md").stderr, /2 of 2 checks held/);
  const slower = box.expect("perfnote run nb.md -P cost=150 --junit results.xml", 1);
  assert.match(slower.stderr, /this check fails: speed.fast.step .*different blocks or records/);
  assert.match(box.read("results.xml"), /tests="4" failures="2"/);
  box.expect("perfnote run nb.md -P cost=150 --record baseline", 1);
  box.expect("perfnote run nb.md -P cost=150");
  box.write({ "nb.md": guard.replace("base.speed", "base.sped") });
  assert.match(box.expect("perfnote run nb.md", 2).stderr, /"sped".*"speed"/);
});

test("a baseline that is missing does not let the guard pass", () => {
  assert.match(new Sandbox({ "nb.md": guard }).expect("perfnote run nb.md", 1).stderr, /there is no baseline/);
});

test("a glob of records is a trend by commit", () => {
  const trend = (value) =>
    block('data trend file="history/*"', `#| values: {step: ${value}}`) +
    block("chart", "data: trend\nx: commit\ny: step");
  const box = new Sandbox({ "nb.md": subject, "trend.md": trend("speed.fast.step") });
  box.expect("git init -q");
  const commits = [
    ["z", 100],
    ["a", 300],
  ].map(([name, cost]) => {
    box.expect(`${commit} && perfnote run nb.md -P cost=${cost} --record history/${name}`);
    return head(box);
  });
  box.expect("perfnote run trend.md");
  const csv = box.expect("perfnote eval trend.md --csv trend").stdout;
  assert.match(csv, new RegExp(`${commits[0]}"?,0\\.1[^]*${commits[1]}"?,0\\.3`));
  box.write({ "trend.md": trend("speed.slow.step") });
  assert.match(box.expect("perfnote run trend.md", 2).stderr, /no record gives step/);
});

test("compare gives verdicts, differences and flame graphs, and executes nothing", () => {
  const stacks = block("sh", 'touch "$HOME/ran"; printf "main;parse $cost\\nmain;emit 100\\n" >stacks');
  const box = new Sandbox({ "nb.md": subject + stacks + block("data cpu file=stacks format=folded") });
  box.expect("perfnote run nb.md --record a && perfnote run nb.md -P cost=106 --record b");
  box.expect("perfnote run nb.md -P cost=200 && rm ran && perfnote compare a b out/nb && test ! -e ran");
  const page = box.read("out/compare.html");
  assert.match(page, /<td>step<\/td><td>B<\/td>.*<td>inconclusive</);
  assert.match(page, /<td>step<\/td><td>C<\/td>.*<td>higher</);
  assert.match(page, /<td>cost<\/td><td>100<\/td><td>106<\/td><td>200</);
  assert.match(page, /The stacks of C/);
  box.expect("perfnote compare a nb.md", 2);
});

test("JUnit holds any text as text, and replaces only test results", () => {
  const box = new Sandbox({ "nb.md": block("sh", String.raw`printf ']]> <a> & \001 \377'; false`) });
  box.expect("perfnote run --junit nb.md nb.md", 2);
  box.expect("perfnote run nb.md --junit reports/r.xml", 1);
  assert.match(box.read("reports/r.xml"), /<failure message=.*\]\]&gt; &lt;a&gt; &amp; /s);
  assert.ok(!box.read("reports/r.xml").includes("\x01"));
});

test("a secret reaches no record, page, figure, cache, JUnit file or terminal", () => {
  const secret = "sesame4711";
  const box = new Sandbox({
    "nb.md":
      "---\nparams: {key: none}\nsecrets: [key, TOKEN]\n---\n\n" +
      block("sh", 'printf "name,n\\n$key,1\\n$TOKEN,2\\n" | tee t.csv; echo "main;$TOKEN 5" >stacks') +
      block("data t file=t.csv") +
      block("data p file=stacks format=folded") +
      block("chart", "data: t\nx: name\ny: n") +
      block("gnuplot", 'set title system("echo $TOKEN"); plot x') +
      block("calc", "copy = key\nfirst = t[1].name") +
      block("profile", 'cp /bin/sleep "$TOKEN"; "./$TOKEN" 0.01') +
      block("bench b runs=1", 'one: echo "metric: $TOKEN = 1 ms"') +
      block("service web", 'echo "$TOKEN"; exit 1') +
      block("sh", '"$key"'),
  });
  const run = box.expect(`TOKEN=${secret}x perfnote run nb.md -P key=${secret}y --junit r.xml --record kept`, 1);
  assert.doesNotMatch(run.stdout + run.stderr, new RegExp(secret));
  assert.equal(box.shell(`grep -rl --exclude-dir=work ${secret} out kept r.xml`).stdout, "");
  assert.match(box.read("out/nb.html"), /\[TOKEN\]/);
  assert.match(box.read("r.xml"), /\[key\]/);
  assert.match(box.read("r.xml"), /name="service web".*<failure.*\n\[TOKEN\]/);
});

test("a folder becomes a site whose pages link to each other and to the index", () => {
  const box = new Sandbox({
    "site/a.md": "# First\n\n[b](./b.md#end), [far](https://example.com/b.md) and [read](README.md).\n",
    "site/b.md": "# Second\n",
  });
  box.expect("perfnote run site");
  const links = (page) => [...box.read(page).matchAll(/<a href="([^#"][^"]*)"/g)].map((match) => match[1]);
  assert.deepEqual(links("out/a.html"), ["index.html", "b.html#end", "https://example.com/b.md", "README.md"]);
  assert.deepEqual(links("out/index.html"), ["a.html", "b.html"]);
  box.expect("perfnote run site --record kept", 2);
});
