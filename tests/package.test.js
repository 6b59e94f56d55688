// The Debian package that `make deb` has built, unpacked and used away from the checkout.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Sandbox } from "./e2e/sandbox.js";

const sandbox = new Sandbox({ "perfnote.deb": readFileSync(process.env.PERFNOTE_PACKAGE) });
const output = (line) => sandbox.expect(`PATH=$PWD/root/usr/bin:$PATH; ${line}`).stdout;
output("dpkg-deb --extract perfnote.deb root");

const manual = (section) => output(`zcat root/usr/share/man/man${section}/perfnote.*.gz | groff -man -ww -Tascii -P-cbou -rLL=500n 2>&1`);
const completions = (...words) =>
  output(`. root/usr/share/bash-completion/completions/perfnote; COMP_WORDS=(perfnote ${words.join(" ")})
    COMP_CWORD=${words.length}; _perfnote perfnote "\${COMP_WORDS[-1]}" "\${COMP_WORDS[-2]}"; echo "\${COMPREPLY[@]}"`).trim();

test("it depends on its libraries, a compiler and gnuplot, and on nothing that only builds it", () => {
  const depends = output("dpkg-deb --field perfnote.deb Depends");
  for (const name of [/libglib2/, /libcmark-gfm/, /libmicrohttpd/, /\bgcc\b/, /gnuplot/]) assert.match(depends, name);
  assert.deepEqual(depends.match(/\S+-dev\b/g), ["libc6-dev"]);
});

test("it copies and runs a chapter", () => {
  output("perfnote new 01 lab.md");
  const page = output("perfnote run -P requests=40000 -P runs=5 lab.md").trim();
  assert.match(sandbox.read(page), /<svg/);
});

test("its manual pages have no flaw, and hold what help lists", () => {
  const pages = manual(1) + manual(5);
  assert.doesNotMatch(pages, /warning:|\{\{[a-z]/);
  const help = output("perfnote help; perfnote help run; perfnote help bench; perfnote help functions");
  const names = help.match(/(?<=^ {2})[a-z][\w-]*|--[a-z-]+/gm).filter((name) => name !== "front-matter");
  assert.ok(names.length > 100, `only ${names}`);
  for (const name of names) assert.ok(pages.includes(name), name);
});

test("bash completes commands, each one's flags, topics and chapters", () => {
  assert.equal(completions("ren"), "render");
  assert.equal(completions("run", "--ch"), "--changed");
  assert.equal(completions("render", "--ch"), "");
  assert.equal(completions("help", "amd"), "amdahl");
  assert.equal(completions("new", "03"), "03-locks");
  assert.equal(completions("flame", "--", "ls", "--f"), "");
});
