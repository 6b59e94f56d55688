// The lab book, and a profile whose true answer is known.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { describe, test } from "node:test";
import { Sandbox, block, program } from "./sandbox.js";
import { solutionPhrases } from "./solutions.js";

/** Parameters that make each chapter quick. */
const small = {
  "07-scaling-laws.md": "-P limit=200000 -P runs=2 -P span=20ms",
  "01-cpu-profiling.md": "-P requests=15000 -P runs=2",
  "02-memory.md": "-P entries=10000 -P mebibytes=8 -P steps=50000 -P runs=2",
  "03-locks.md": "-P adds=100000 -P traced_adds=50000 -P runs=2",
  "04-network.md": "-P length=--bytes=256K -P round_trip=4ms -P runs=1",
  "05-epoll-io-uring.md": "-P span=40ms -P runs=2 -P freeze=50ms -P crowd=200",
  "06-method.md": "-P seconds=0.2 -P glance=0.02 -P mebibytes=15 -P runs=2",
  "08-caches-and-branches.md": "-P size=200 -P model_size=136 -P steps=50000 -P largest=32768 -P power=128 -P visits=1048576 -P runs=1",
  "09-flame-graphs.md": "-P invoices=21 -P runs=1",
  "11-postmortem.md": "-P phase=1s -P replay=0.3s -P parses=5",
  "12-toolbox.md": "-P seconds=1 -P files=500",
  "10-tracing-and-io.md": "-P lines=500 -P writes=50 -P mebibytes=2 -P seconds=0.3 -P runs=2",
};

/** A compiler, gnuplot, and what every Linux system has. */
const BARE =
  "cc as ld gnuplot bash sh awk cmp grep sed basename cat cut date dd env fold head mkdir mkfifo nproc paste rm seq sleep sort " +
  "stat tail tr uniq wc yes";

/** A reason that each chapter must give on a locked-down machine. The others skip nothing. */
const lacks = {
  "01": /perf is not installed/,
  "02": /valgrind is not installed/,
  "04": /cannot make namespaces/,
  "05": /io_uring is turned off|liburing.h is not installed/,
  "06": /gprof is not installed/,
  "07": /lscpu is not installed/,
  "08": /perf_event_open/,
  "09": /perf_event_open/,
  10: /strace is not installed/,
  11: /nginx is not installed/,
  12: /apt install procps/,
};

const chapters = readdirSync("notebooks").filter((file) => file.startsWith(process.env.CHAPTER ?? ""));
assert.ok(chapters.length, `no file in notebooks begins with ${process.env.CHAPTER}`);

const withBook = () => new Sandbox().copy("notebooks", "notebooks").copy("subjects", "subjects");

/** Runs a chapter with status 0, and gives the teacher's page. `prefix` goes before the command. */
async function run(sandbox, name, prefix = "") {
  return sandbox.read((await sandbox.finish(`${prefix} ${program} run --solutions ${small[name]} notebooks/${name}`)).trim());
}

async function passesInBothEditions(name) {
  const sandbox = withBook();
  assert.match(await run(sandbox, name), /<\/html>\s*$/);
  const students = sandbox.read((await sandbox.finish(`perfnote render notebooks/${name}`)).trim());
  assert.doesNotMatch(students, /BEGIN SOLUTION/);
  for (const phrase of solutionPhrases(sandbox.read(`notebooks/${name}`))) assert.ok(!students.includes(phrase), phrase);
}

/** What goes before a command to run it on one processor, with few system calls and only the programs in `BARE`. */
function lockDown() {
  const machine = new Sandbox().copy("tests/subjects/locked_down.c", "locked_down.c");
  machine.expect(`cc -D_GNU_SOURCE -o locked_down locked_down.c && chmod 755 . && mkdir bin && ln -s $(type -P ${BARE}) bin`);
  return `PATH=${machine.path("bin")} ${machine.path("locked_down")}`;
}

async function explainsWhatItSkips(name, prefix) {
  const sandbox = withBook();
  // A chapter would find the tools that Debian keeps there.
  sandbox.write({ [`notebooks/${name}`]: sandbox.read(`notebooks/${name}`).replace(":/usr/sbin", "") });
  const page = await run(sandbox, name, prefix);
  const causes = page.match(/<div class="notice idle causes">.*?<\/div>/s)?.[0] ?? "";
  assert.match(causes, lacks[name.slice(0, 2)] ?? /^$/);
  assert.doesNotMatch(page, /class="(mistake|notice failed)|Failed, as it may|Not run:/);
  assert.match(page, /<span class="value"/);
}

// The chapters spend much of their time asleep.
describe("the book", { concurrency: 3 }, () => {
  const prefix = lockDown();
  for (const name of chapters) {
    test(`${name} passes, in both editions`, () => passesInBothEditions(name));
    test(`${name} passes on a locked-down machine, and says what it skipped`, () => explainsWhatItSkips(name, prefix));
  }
});

test("60, 30 and 10% under three callers of libc are found within 3 points", () => {
  const sandbox = new Sandbox({
    "nb.md":
      block("c callers file=callers.c") + block("profile direct", "./callers") + block("profile wrapped", "sh -c ./callers"),
  }).copy("tests/subjects");
  sandbox.expect("perfnote run --strict nb.md");
  for (const profile of ["direct", "wrapped"]) {
    for (const [caller, truth] of Object.entries({ sixty: 0.6, thirty: 0.3, ten: 0.1 })) {
      const share = sandbox.value(`share(${profile}, "${caller}")`).value;
      assert.ok(Math.abs(share - truth) <= 0.03, `${caller} has ${share} of ${profile}`);
    }
  }
});
