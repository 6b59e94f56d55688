// The manual against the program: it names all that the program offers, its examples work, and its links lead somewhere.
import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { Sandbox, block } from "./sandbox.js";

const files = ["README.md", "CHANGELOG.md", ...readdirSync("docs").map((file) => `docs/${file}`)];
const pages = files.filter((file) => file.endsWith(".md"));

const FENCE = /^(`{3,})(.*)\n([^]*?)^\1$/gm;
const read = (page) => readFileSync(page, "utf8");
const found = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);
const prose = (page) => read(page).replace(FENCE, "");

/** A page's sections, each with its subsections, and with the anchor that GitHub gives its heading. */
function sections(page) {
  const text = prose(page);
  const headings = [...text.matchAll(/^(#+) (.*)$/gm)];
  return headings.map(({ 1: level, 2: title, index }, i) => ({
    title,
    anchor: title.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"),
    text: text.slice(index, headings.slice(i + 1).find((next) => next[1].length <= level.length)?.index),
  }));
}

const sectionOn = (page, word) => sections(page).find(({ title }) => title.split(/,? /).includes(word))?.text ?? "";

/** The relative links in `text`, which stands on `page`. */
function links(page, text) {
  return found(text.replace(/`[^`\n]*`/g, ""), /\]\((?!https?:)([^)\s]+)\)/g).map((link) => {
    const [path, anchor] = link.split("#");
    return { page, anchor, target: path ? join(dirname(page), path) : page };
  });
}

const textAt = ({ target, anchor }) => (anchor ? sections(target).find((each) => each.anchor === anchor)?.text : prose(target));

/** Fails unless each of `names`, of which there must be some, stands as code in `text`. */
function assertNames(text, names, where) {
  assert.ok(names.length > 0, `nothing to look for in ${where}`);
  const words = new Set(found(text, /`([^`\n]+)`/g).flatMap((code) => code.split(/[^\w-]+/)));
  assert.deepEqual(names.filter((name) => !words.has(name)), [], `missing from ${where}`);
}

const box = new Sandbox({ "format.md": block("data d format=qqqqqqqq", "a") });
const help = (topic = "") => box.expect(`perfnote help ${topic}`).stdout;
/** The first words of the indented lines under `heading`, or at the top. */
const rows = (text, heading) => found((heading ? text.split(heading)[1] : text).split("\n\n")[0], /^ {2}([a-z][\w-]*)/gm);
const contents = help();
const flagsOf = (command) => found(box.expect(`perfnote ${command} --help`).stdout, /^ {2}(?:-\w, )?(--[\w-]+)/gm);
const flags = new Map(rows(contents, "Commands:").map((command) => [command, flagsOf(command)]));

test("each command has a section that names its flags", () => {
  assertNames(sectionOn("docs/commands.md", "Commands").split("\n## ")[0], [...flags.keys()], "the table of commands");
  for (const [command, all] of flags) {
    const own = all.filter((flag) => flag !== "--help").map((flag) => ({ "--output": "-o", "--param": "-P" })[flag] ?? flag);
    const text = sectionOn("docs/commands.md", command);
    assert.ok(text, `docs/commands.md has no section on ${command}`);
    if (own.length > 0) assertNames(text, own, `the section on ${command}`);
  }
});

test("each call that the manual shows has a real command and real flags", () => {
  for (const page of pages) {
    const code = [...found(read(page), /^```sh\n([^]*?)^```$/gm), ...found(prose(page), /`([^`\n]+)`/g)].join("\n");
    for (const [call, command, rest] of code.matchAll(/\bperfnote ([a-z]+)([^#$\n]*)/g)) {
      assert.ok(flags.has(command), `${page}: ${call}`);
      for (const flag of found(rest, / (--[\w-]+)/g)) assert.ok(flags.get(command).includes(flag), `${page}: ${call}`);
    }
  }
});

test("each kind of block has a section that names its options, or links to them", () => {
  const common = sectionOn("docs/notebooks.md", "Common");
  for (const kind of rows(contents, "(perfnote help KIND):")) {
    const own = sectionOn("docs/blocks.md", kind);
    assert.ok(own, `docs/blocks.md has no section on ${kind}`);
    const text = [common, own, ...links("docs/blocks.md", own).map(textAt)].join("\n");
    assertNames(text, rows(help(kind), "\nOptions:"), `the section on ${kind}`);
  }
});

test("each function, key of the front matter and format is in the reference", () => {
  const calls = found(prose("docs/expressions.md"), /(`\w+\([^`]*`)/g).map((call) => call.replace(/\(.*/, "`"));
  assertNames(calls.join(" "), rows(help("functions")), "docs/expressions.md");
  assertNames(sectionOn("docs/notebooks.md", "Front"), rows(help("front-matter")), "the front matter");
  const formats = box.expect("perfnote check format.md", 2).stderr.match(/choose from (.*)/)[1];
  assertNames(prose("docs/formats.md"), formats.split(/,? or |, /), "docs/formats.md");
});

test("each relative link leads to a file and a heading, and the README lists every page", () => {
  const isBroken = (link) => !existsSync(link.target) || (link.anchor && !textAt(link));
  assert.deepEqual(pages.flatMap((page) => links(page, prose(page))).filter(isBroken), []);
  const listed = links("README.md", sectionOn("README.md", "Manual")).map(({ target }) => target);
  assert.deepEqual(pages.filter((page) => !listed.includes(page)), ["README.md"]);
});

/** A page's examples, in order, as one notebook. A `calc` fence stands for such a block. */
function examples(page) {
  const part = ([, , language, body]) => ({ markdown: body, calc: block("calc", body) })[language] ?? [];
  const parts = [...read(page).matchAll(FENCE)].flatMap(part);
  return [...parts.filter((part) => part.startsWith("---")), ...parts.filter((part) => !part.startsWith("---"))].join("\n");
}

// What examples take for granted. A page without front matter gets those that it mentions and does not define.
const GIVEN = {
  speed: block("bench speed", "#| sweep: {threads: [4]}\nslow: true\nfast: true"),
  before: block("profile before", "true"),
  web: block("service web", "./server"),
  why: block("question why", "Why?"),
  log: block("data log", "time, latency (ms), status\n2027-01-02 14:05, 12, 200"),
  timeline: block("data timeline", "time, event\n2027-01-02 14:05, deploy"),
};
const FILES = {
  "cachegrind.out": "cmd: ./a\nevents: Ir\nfl=a.c\nfn=main\n1 5\nsummary: 5\n",
  "access.log": '::1 - - [02/Jan/2027:14:05:00 +0000] "GET / HTTP/1.1" 200 5 "-" "curl" rt=0.012\n',
};

function notebookOf(page) {
  const text = examples(page);
  const defined = found(text, /`\{(?!answer)\w+ (\w+)/g);
  const lacks = (name) => new RegExp(`\\b${name}\\b`).test(text) && !defined.includes(name);
  return text.startsWith("---") ? text : Object.keys(GIVEN).filter(lacks).map((name) => GIVEN[name]).join("") + text;
}

// The examples of these pages stand alone, and are quick.
const RUN = ["README.md", "docs/tutorial.md", "docs/blocks.md", "docs/notebooks.md", "docs/authors.md"];

for (const page of pages.filter(examples)) {
  test(`the examples of ${page} ${RUN.includes(page) ? "run" : "pass perfnote check"}`, () => {
    const folder = new Sandbox({ "nb.md": notebookOf(page), ...FILES });
    folder.expect("perfnote check nb.md");
    if (!RUN.includes(page)) return;

    // A busy machine may upset a claim about speed, but no block may fail.
    const { status, stderr } = folder.shell("perfnote run nb.md --solutions --junit junit.xml");
    assert.ok(status === 0 || status === 1, stderr);
    const faults = found(folder.read("junit.xml"), /<(?:failure|error) message="([^"]*)/g);
    assert.deepEqual(faults.filter((fault) => !/^(fails|inconclusive): .*(wall|speedup|share)/.test(fault)), []);
    assert.doesNotMatch(folder.read("out/nb.html"), /no function in the profile matches/);
  });
}
