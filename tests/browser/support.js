// What every browser test needs: a page made by the program, and Chromium watching it.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const program = resolve(process.env.PERFNOTE ?? "out/bin/perfnote");

/** Runs a notebook in a new folder, which lasts as long as this process, and returns the address of its page. */
export function runNotebook(markdown) {
  const folder = mkdtempSync(join(tmpdir(), "perfnote-browser-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  writeFileSync(join(folder, "nb.md"), markdown);
  execFileSync(program, ["run", "nb.md"], { cwd: folder, stdio: "pipe" });
  return pathToFileURL(join(folder, "out", "nb.html")).href;
}

/** Starts `perfnote preview` in `folder`. The caller ends the `child`. */
export async function startPreview(folder, ...parameters) {
  const child = spawn(program, ["preview", ...parameters], { cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
  const [line] = await once(child.stdout, "data");
  return { child, url: String(line).trim() };
}

export function launchChromium() {
  const find = "command -v chromium || command -v chromium-browser || command -v google-chrome";
  return chromium.launch({ executablePath: execFileSync("sh", ["-c", find], { encoding: "utf8" }).trim() });
}

/**
 * Opens `url` until the end of the test, with Playwright's `options` for a page. `requests` collects every
 * other address that the page asks for, and `errors` its exceptions and console errors.
 */
export async function openPage(test, browser, url, options = {}) {
  const page = await browser.newPage(options);
  test.after(() => page.close());
  const requests = [];
  const errors = [];
  page.on("request", (request) => {
    if (request.url() !== url && !request.url().startsWith("data:")) requests.push(request.url());
  });
  page.on("console", (message) => {
    if (message.type() === "error") errors.push(message.text());
  });
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(url);
  return { page, requests, errors };
}
