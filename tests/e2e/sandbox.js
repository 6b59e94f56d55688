// A temporary folder in which tests call the program as a user would.
import assert from "node:assert/strict";
import { execFile, execFileSync, spawn, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

export const program = resolve(process.env.PERFNOTE ?? "out/bin/perfnote");

// Root becomes `nobody`, except for a program in the checkout, which `nobody` may be unable to reach.
const NOBODY = 65534;
const user = process.getuid() === 0 && !program.startsWith(resolve() + "/") ? { uid: NOBODY, gid: NOBODY } : {};

const CAPTURE = /** @type {const} */ ({ encoding: "utf8", timeout: 900_000, maxBuffer: 64 << 20 });

const folders = [];
process.on("exit", () => spawnSync("rm", ["-rf", ...folders]));

/** A block of a notebook. */
export const block = (header, body = "") => `\`\`\`{${header}}\n${body}\n\`\`\`\n\n`;

export async function until(condition) {
  const deadline = Date.now() + 60_000;
  while (!condition()) {
    assert.ok(Date.now() < deadline, `still false: ${condition}`);
    await sleep(10);
  }
}

export class Sandbox {
  /** `files` maps names to contents. The folder lasts as long as this process, and is also the user's home. */
  constructor(files = {}) {
    this.folder = realpathSync(mkdtempSync(join(tmpdir(), "perfnote-test-")));
    folders.push(this.folder);
    this.write(files);
  }

  path(name) {
    return join(this.folder, name);
  }

  read(name) {
    return readFileSync(this.path(name), "utf8");
  }

  write(files) {
    for (const [name, contents] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), contents);
    }
    if (user.uid) execFileSync("chown", ["-R", `${user.uid}:${user.gid}`, this.folder]);
  }

  /** Copies the folder `from` to `name`. */
  copy(from, name = ".") {
    cpSync(from, this.path(name), { recursive: true });
    this.write({});
    return this;
  }

  /** Runs a line of bash to its end, and returns its `status`, `stdout` and `stderr`. */
  shell(line) {
    const result = spawnSync("bash", ["-o", "pipefail", "-c", line], { ...this.#options(), ...CAPTURE });
    if (result.error) throw result.error;
    return result;
  }

  /** Like `shell`, but throws unless the status is `status`. */
  expect(line, status = 0) {
    const result = this.shell(line);
    if (result.status === status) return result;
    throw new Error(`${line}: status ${result.status ?? result.signal}, not ${status}\n${result.stdout}${result.stderr}`);
  }

  /** Like `expect`, but lets other tests go on meanwhile, and gives only `stdout`. */
  async finish(line) {
    return (await promisify(execFile)("bash", ["-o", "pipefail", "-c", line], { ...this.#options(), ...CAPTURE })).stdout;
  }

  /** The value of `expression` in nb.md's record. */
  value(expression) {
    return JSON.parse(this.expect(`perfnote eval nb.md '${expression.replaceAll("'", "'\\''")}'`).stdout);
  }

  /** Starts the program in a process group of its own, and ends it with `test` at the latest. */
  start(test, ...parameters) {
    const child = spawn(program, parameters, { ...this.#options(), detached: true, stdio: "ignore" });
    test.after(() => child.kill("SIGKILL"));
    return child;
  }

  /** What a reader sees of nb.md's page, folded parts included. */
  pageText() {
    const entities = { lt: "<", gt: ">", quot: '"', apos: "'", "#39": "'", amp: "&" };
    return this.read("out/nb.html")
      .replace(/<(script|style)\b.*?<\/\1>|<[^>]*>/gs, "")
      .replace(/&(lt|gt|quot|apos|#39|amp);/g, (_, name) => entities[name]);
  }

  #options() {
    // A sanitizer's usual status is 1, which the program also gives.
    const sanitizers = { ASAN_OPTIONS: "exitcode=99", UBSAN_OPTIONS: "exitcode=99:print_stacktrace=1" };
    const PATH = `${dirname(program)}:${process.env.PATH}`;
    return { ...user, cwd: this.folder, env: { PATH, HOME: this.folder, LANG: "C.UTF-8", ...sanitizers } };
  }
}
