// A lab on its whole way: handout, edit, run, submit, verify, grade and rerun.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { block, Sandbox } from "./sandbox.js";

// The subject reports its own cost, so no mark depends on how busy this machine is.
const subject = `#include <stdio.h>
static int steps(void) {
    // BEGIN SOLUTION
    return 25; /* secret-code */
    // END SOLUTION
}
int main(void) { printf("metric: cost = %d ms\\n", steps()); }`;

const lab =
  "---\ntitle: Fewer steps\nauthor: Your Name\nid: none\nparams: {size: 100}\n---\n\n" +
  block("c fast", subject) +
  block("bench speed runs=5 warmup=0", 'slow: echo "metric: cost = $size ms"\nfast: ./fast') +
  block("calc", "gain = speed.slow.cost / speed.fast.cost") +
  block("calc edition=teacher", "secret_bar = 3") +
  block("check faster points=3", "gain > 2") +
  block("check further points=1 edition=teacher", "gain > secret_bar") +
  block("question ratio points=2", "How many times as fast is it?") +
  block("solution ratio value=gain", "secret-ratio: `{calc} gain`") +
  block("question bound points=1", "What bounds the gain?\n\n- **A.** The cache\n- **B.** The serial part") +
  block("solution bound choice=B", "secret-bound") +
  block("question why points=3", "Why is $S = T_1 / T_2$ so large?") +
  block("solution why", "secret-why");

const teacher = new Sandbox({ "lab.md": lab });
teacher.expect("perfnote run lab.md && perfnote handout lab.md -o handout");
const handout = teacher.read("handout/lab.md");

/** The submission of a student who writes `code` and `answers`, and changes the notebook by `edit`. */
function submission({ name, id, code = "return 25;", answers = {}, edit = (text) => text, run = "", after = ":" }) {
  let text = handout
    .replace("Your Name", JSON.stringify(name))
    .replace("id: none", `id: ${JSON.stringify(id)}`)
    .replace(/(static int steps\(void\) \{\n).*?\n\}/s, `$1${code}\n}`);
  for (const [question, answer] of Object.entries(answers))
    text = text.replace(`{answer ${question}}\n`, (header) => header + answer);
  const student = new Sandbox({ "lab.md": edit(text), "at-home": "" });
  student.shell(`perfnote run lab.md ${run}; ${after}; perfnote submit lab.md`);
  return student.read("out/lab.submission.html");
}

const right = { ratio: "`{calc} gain`", bound: "B", why: "It takes `{calc} speed.fast.cost`." };
const ada = { name: "Ada", id: "007", answers: right, edit: (text) => text.replace("runs=5", "runs=6") };
const good = submission(ada);

function parseCsv(text, separator = ",") {
  const rows = [[]];
  const cell = new RegExp(`(?:"((?:[^"]|"")*)"|([^${separator}\\n]*))([${separator}\\n])`, "gy");
  for (const [, quoted, bare, end] of text.replace(/^\uFEFF/, "").matchAll(cell)) {
    rows.at(-1).push(quoted?.replaceAll('""', '"') ?? bare);
    if (end === "\n") rows.push([]);
  }
  return rows.slice(1, -1).map((row) => Object.fromEntries(rows[0].map((heading, i) => [heading, row[i]])));
}

/** The rows of the marks, by the name of their file. */
function marks(box, separator) {
  const rows = parseCsv(box.read("marks/marks.csv"), separator);
  return Object.fromEntries(rows.map((row) => [row.file.replace(/^in\/|\.html$/g, ""), row]));
}

function classOf(submissions) {
  const files = Object.entries(submissions).map(([name, text]) => [`in/${name}.html`, text]);
  return new Sandbox({ "lab.md": lab, ...Object.fromEntries(files) });
}

const grade = "perfnote grade lab.md in -o marks";

// It hangs only for the teacher, since it waits for a file that was not submitted.
const hangs = 'while (!fopen("../../../at-home", "r")) {}\nreturn 25;';
const everyone = {
  good,
  wrong: submission({ name: "Bo", id: "s2", code: "return 80;", answers: { ratio: "4", bound: "A" } }),
  altered: submission({ name: "Cy", id: "s3", code: "return 80;" }).replaceAll("verdict fails", "verdict holds"),
  hanging: submission({ name: "Di", id: "s4", code: hangs }),
  corrupt: good.slice(0, good.length / 2),
};

test("a class is verified and marked, and a bad file costs one row", () => {
  assert.doesNotMatch(handout, /secret/);
  const box = classOf(everyone);
  box.expect("perfnote verify in/good.html");
  box.expect("perfnote verify in/altered.html", 1);
  box.expect("perfnote verify in/corrupt.html", 2);
  box.expect(grade, 1);
  const { good, wrong, altered, hanging, corrupt } = marks(box);
  assert.deepEqual([good.total, good["out of"], good["to mark"], good.flags], ["7", "10", "1", ""]);
  assert.deepEqual([wrong.total, wrong["to mark"], wrong.flags], ["0", "0", ""]);
  assert.deepEqual([altered.total, hanging.total, corrupt.total], ["0", "4", ""]);
  assert.match(altered.flags, /^altered/);
  assert.match(corrupt.flags, /^not marked/);
  assert.match(box.read("marks/index.html"), /Question 3<\/h2>.*secret-why.*Ada.*It takes <span[^>]*>25/s);
  assert.match(box.read("marks/feedback/007.html"), /Why is <(span|math|code)[^]*T_1 \/ T_2/);
  for (const page of readdirSync(box.path("marks/feedback")))
    assert.doesNotMatch(box.read(`marks/feedback/${page}`), /secret|Key:|<!--maths/);
  box.expect(`${grade} --solutions`, 1);
  assert.match(box.read("marks/feedback/s2.html"), /secret-ratio: <span[^>]*>1\.25/);
});

test("a rerun gives the same marks, except to code that hangs", (t) => {
  const box = classOf(everyone);
  if (box.shell("bwrap --unshare-all --ro-bind / / true").status) return t.skip("bubblewrap does not work here");
  box.expect(`${grade} --rerun --time-limit 10`, 1);
  const { good, wrong, altered, hanging, corrupt } = marks(box);
  assert.deepEqual([good, wrong, altered, hanging, corrupt].map((row) => row.total), ["7", "0", "0", "0", ""]);
  assert.match(hanging.flags, /timed out/);
  assert.match(box.expect(`${grade} --rerun --time-limit 10`, 1).stderr, /hanging.html: timed out.*earlier call/);

  const measured = box.read("marks/marks.csv");
  assert.match(box.expect(grade, 1).stderr, /checks rest on the results of --rerun/);
  assert.equal(box.read("marks/marks.csv"), measured);
  box.expect(`echo >>in/hanging.html && ${grade}`, 1);
  assert.deepEqual([marks(box).hanging["check faster auto"], marks(box).good.total], ["", "7"]);
  assert.match(marks(box).hanging.flags, /add --rerun/);
});

test("nothing that a student changes passes silently", () => {
  const slow = (id, more) => submission({ name: id, id, code: "return 80;", ...more });
  const swap = (from, to) => ({ edit: (text) => text.replace(from, to) });
  const box = classOf({
    check: slow("check", swap("points=3}\ngain > 2", "points=30}\ngain > 0")),
    calc: slow("calc", { ...swap(/gain = .*/, "gain = 9\nsecret_bar = 0"), answers: { ratio: "`{calc} gain`" } }),
    peek: slow("peek", { answers: { why: "`{calc} 1234 * secret_bar`" } }),
    bench: slow("bench", swap("$size ms", "900 ms")),
    option: slow("option", { code: "return 25;", ...swap("runs=5", "runs=4") }),
    harness: slow("harness", swap("steps());", "steps() / 80);")),
    missing: slow("missing", swap(/```\{bench.*?gain > 2\n```/s, "")),
    stale: slow("stale", { after: "sed -i 's/return 80/return 25/' lab.md" }),
    param: slow("param", { run: "-P size=900" }),
    added: slow("added", swap("```{bench", block("sh", "true") + "```{bench")),
  });
  box.expect(grade, 1);
  const rows = marks(box);
  for (const [name, row] of Object.entries(rows)) assert.deepEqual([name, row.total, row["out of"]], [name, "0", "10"]);
  assert.doesNotMatch(box.read("marks/index.html"), /3.?702|perfnote-grade-/);
  assert.match(rows.bench.flags, /bench speed .*was edited/);
  assert.match(rows.option.flags, /option runs/);
  assert.match(rows.harness.flags, /c fast .*was edited/);
  assert.match(rows.missing.flags, /bench speed .*missing/);
  assert.match(rows.stale.flags, /stale/);
  assert.match(rows.param.flags, /size is 900, not 100/);
  assert.match(rows.added.flags, /sh was added/);
});

test("manual marks survive a spreadsheet, and are doubted once the answer changes", () => {
  const box = classOf({ good, wrong: everyone.wrong });
  box.expect(grade);
  const rows = Object.values(marks(box)).reverse();
  Object.assign(rows[1], { id: "7", "why mark": "2,5", "why comment": 'Très "bien";\nso', room: "B12" });
  const headings = Object.keys(rows[1]).reverse();
  const line = (cells) => cells.map((cell = "") => `"${cell.replaceAll('"', '""')}"`).join(";") + "\r\n";
  const saved = [headings, ...rows.map((row) => headings.map((heading) => row[heading]))].map(line).join("");
  for (const bytes of ["\uFEFF" + saved, Buffer.from(saved, "latin1"), Buffer.from("\uFEFF" + saved, "utf16le")]) {
    box.write({ "marks/marks.csv": bytes });
    box.expect(`${grade} && ${grade}`);
    const row = marks(box, ";").good;
    assert.deepEqual([row.id, row.total, row["why comment"], row.room], ["007", "9,5", 'Très "bien";\nso', "B12"]);
  }
  assert.match(box.read("marks/feedback/007.html"), /9\.5 of 10.*Très/s);

  box.expect("perfnote grade lab.md in/wrong.html -o marks");
  assert.equal(marks(box, ";").good["why mark"], "2,5");
  box.write({ "in/good.html": submission({ ...ada, answers: { ...right, why: "Luck." } }) });
  for (let i = 0; i < 2; i++) assert.match(box.expect(grade, 1).stderr, /why has changed since it was marked/);
  box.expect(`sed -i 's/2,5?/2,5/' marks/marks.csv && ${grade}`);
  assert.match(box.expect(`sed -i 's/"2,5"/30/' marks/marks.csv && ${grade}`, 1).stderr, /from 0 to 3/);
});

test("a mark that is typed in the automatic column is kept", () => {
  const box = classOf({ good });
  box.expect(grade);
  const row = { ...marks(box).good, "why auto": "2", "bound auto": "0" };
  box.write({ "marks/marks.csv": `${Object.keys(row)}\n${Object.values(row)}\n` });
  box.expect(`${grade} && ${grade}`);
  const kept = marks(box).good;
  assert.deepEqual([kept["why mark"], kept["bound mark"], kept["bound auto"], kept["ratio mark"], kept.total], ["2", "0", "1", "", "8"]);
});

test("a report in place of a submission, and a handout in place of the lab, are named as such", () => {
  const box = classOf({ report: teacher.read("out/lab.html") });
  box.write({ "handout.md": handout });
  const { stderr } = box.expect(grade, 1);
  assert.match(stderr, /^in.report.html: not marked: it is no submission.*NAME.submission.html/m);
  assert.doesNotMatch(stderr, /looks like a handout/);
  assert.match(box.expect("perfnote grade handout.md in", 1).stderr, /handout.md looks like a handout/);
});

test("a file of marks that cannot be read is left alone", () => {
  const box = classOf({ good });
  for (const text of ["", "name,mark\nAda,3\n", 'key,seen\nk1,"s\n', "key,seen\nk1,s\nk1,s\n", "PK\x03\x04\0\0"]) {
    box.write({ "marks/marks.csv": text });
    assert.match(box.expect(grade, 2).stderr, /left as they are/);
    assert.equal(box.read("marks/marks.csv"), text);
  }
});

test("names stay text, and duplicates keep to their own rows", () => {
  const box = classOf({
    a: good,
    copy: good,
    namesake: submission({ ...ada, code: "return 80;" }),
    odd: submission({ name: "=1+1 <img src=x>", id: "../../up" }),
  });
  box.expect(grade, 1);
  const rows = marks(box);
  assert.deepEqual([rows.a.total, rows.copy.total, rows.namesake.total], ["7", "", "3"]);
  for (const row of [rows.a, rows.copy, rows.namesake]) assert.match(row.flags, /duplicate/);
  assert.equal(rows.odd.name, "'=1+1 <img src=x>");
  assert.match(rows.odd.feedback, /^\w+\.k\w+\.html$/);
  assert.equal(readdirSync(box.path("marks/feedback")).length, 3);
  assert.doesNotMatch(box.read("marks/index.html"), /<img src=x/);
  box.expect("perfnote grade lab.md in/odd.html in/namesake.html in/a.html in/copy.html -o marks", 1);
  assert.deepEqual([marks(box).a.key, marks(box).namesake.key], [rows.a.key, rows.namesake.key]);
});
