// Times commands in the WebAssembly build under Chromium, for bench/interfaces.py. Each line of standard input is
// [command, arguments, paths] as JSON, and is answered by a line with `seconds` or `failure`.
import { execFileSync } from "node:child_process";
import process from "node:process";
import { createInterface } from "node:readline";
import { fileURLToPath, URL } from "node:url";
import { chromium } from "@playwright/test";

const built = fileURLToPath(new URL("../../build/web/", import.meta.url));
const executablePath = process.env.CYK_CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
const page = await browser.newPage();

// No server runs: each request is answered with the file of that path.
await page.route("**/*", (route) => {
  const path = decodeURIComponent(new URL(route.request().url()).pathname);
  return route.fulfill(path === "/" ? { contentType: "text/html", body: "" } : { path });
});
await page.goto("http://localhost/");
const engine = await page.evaluateHandle(async (folder) => (await import(`${folder}cyk.js`)).default(), built);

async function timeInPage(engine, [command, args, paths]) {
  const { fetch, performance } = globalThis;
  const files = await Promise.all(paths.map(async (path) => [path, await (await fetch(path)).text()]));
  const start = performance.now();
  const { status, diagnostics } = JSON.parse(engine.run(command, args, files, true));
  const seconds = (performance.now() - start) / 1000;
  return status > 1 ? { failure: diagnostics.at(-1)?.message } : { seconds };
}

for await (const line of createInterface({ input: process.stdin })) {
  process.stdout.write(`${JSON.stringify(await engine.evaluate(timeInPage, JSON.parse(line)))}\n`);
}
await browser.close();
