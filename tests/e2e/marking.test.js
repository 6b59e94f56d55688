// Choices and numbers are marked by the key in their solution, and what could be misread goes to a person.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Sandbox, block } from "./sandbox.js";

const CHOICES = "Which?\n\n- **A.** One.\n- **B.** Two.\n- **C.** Three.";
const [RIGHT, WRONG, MANUAL] = ["✓ right: 2 of 2", "✗ wrong: 0 of 2", "to be marked by hand"];

const keys = {
  "choice=B": {
    [RIGHT]: ["B", "b", "**B.** A thread spins.", "(B)", "B, because of A", "B, I think", "B\n\nIt is so."],
    [WRONG]: ["A", "A, B", "A. B. C.", "B and C"],
    [MANUAL]: ["A thread spins, so B", "B or C", "B, or C", "Z"],
  },
  'choice="A, C"': { [RIGHT]: ["A, C", "C and A.", "**A** & **C**", "- A\n- C"], [WRONG]: ["A", "A, B, C"] },
  'value="2 * timed.cost"': {
    [RIGHT]: ["3 ms", "0.003 s", "About 3.1 ms, by doubling.", "**3,000 us**", "3.15 ms", "`{calc} 6 ms / 2`"],
    [WRONG]: ["3.2 ms", "3 s", "3 MB", "-3 ms"],
    [MANUAL]: ["3", "3,0 ms", "3 ms or 4 ms", "1.5 ms doubled is 3 ms", "`{calc} gone.wall`"],
  },
  "value=timed.cost": {
    [RIGHT]: ["It takes `{calc} timed.cost`.", "`{calc} timed.cost` per run.", "The cost is about 1.5 ms, since it waits."],
    [MANUAL]: ["It takes 9 ms.", "It is not 1.5 ms.", "1.5 ms doubled.", "One takes 1.5 ms. Two take 3 ms.", "It is 1.5 ms at 2 or 3."],
  },
  "value=4": { [RIGHT]: ["The fix is `{calc} 8 / 2` times as fast.", "4x faster"], [MANUAL]: ["It is 4 or more."] },
  "value=1.43 tolerance=0.03": { [RIGHT]: ["1.4", "1.43x", "1.45 times", "143%"], [WRONG]: ["1.5"], [MANUAL]: ["1,43"] },
  "value=85%": { [RIGHT]: ["85%", "0.85"], [WRONG]: ["40", "8,500%"], [MANUAL]: ["85"] },
  "value=gone.wall": { [MANUAL]: ["3 ms"] },
  "": { [MANUAL]: ["B"] },
};

test("answers are marked against the key, and only with --solutions", () => {
  const cases = Object.entries(keys).flatMap(([key, marks]) =>
    Object.entries(marks).flatMap(([mark, answers]) => answers.map((answer) => ({ key, mark, answer }))),
  );
  const questions = cases.map(
    ({ key, answer }, i) => block(`question q${i} points=2`, CHOICES) + block(`answer q${i}`, answer) + block(`solution q${i} ${key}`),
  );
  const measured = block("sh timed runs=1", "echo metric: cost = 1.5 ms") + block("sh gone needs=no-such-program", "true");
  const sandbox = new Sandbox({ "nb.md": measured + questions.join("") });
  sandbox.expect("perfnote run --solutions nb.md");
  const marks = [...sandbox.read("out/nb.html").matchAll(/class="points mark">([^<]*)/g)].map((match) => match[1]);
  assert.deepEqual(
    cases.map((each, i) => ({ ...each, mark: marks[i].startsWith(MANUAL) ? MANUAL : marks[i] })),
    cases,
  );
  sandbox.expect("perfnote render nb.md");
  assert.doesNotMatch(sandbox.read("out/nb.html"), /class="points (mark|key)"/);
});

test("a key that could mark nothing, and a stray answer, are located mistakes", () => {
  const mistakes = [
    [block("solution q choice=D"), /^nb\.md:9:23: choice must be letters that its question offers/],
    [block("solution q choice=A value=1"), /^nb\.md:9:23: a key is a choice or a value/],
    [block("solution q value=true"), /^nb\.md:9:22: value must be a number/],
    [block("solution q value=1s tolerance=1MB"), /^nb\.md:9:35: tolerance must be/],
    [block("answer q", "A") + block("answer q", "B"), /^nb\.md:13:12: .* has its answer already, at nb\.md:9/],
    [block("answer other", "A"), /^nb\.md:9:12: this answer names no question/],
  ];
  for (const [blocks, message] of mistakes) {
    const sandbox = new Sandbox({ "nb.md": block("question q", CHOICES) + blocks });
    assert.match(sandbox.expect("perfnote check nb.md", 2).stderr, message);
  }
});
