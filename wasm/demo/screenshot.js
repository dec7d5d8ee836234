// Retakes docs/demo.png from the built page: node wasm/demo/screenshot.js
// It needs pngquant, and the Inter font for the same look (Debian: pngquant, fonts-inter).
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { launchChromium, serve, visit } from "../../tests/wasm/demo/browser.js";

const browser = await launchChromium();
const site = await serve({ "/": "build-wasm/demo" });
try {
  const { page } = await visit(browser, `${site.origin}/`, {
    viewport: { width: 1280, height: 720 },
    deviceScaleFactor: 1.5,
  });
  await page.click("#train");
  await page.click("#check");
  await page.locator("#verdict.agrees").waitFor();
  await page.mouse.move(0, 0);
  const output = fileURLToPath(new URL("../../docs/demo.png", import.meta.url));
  execFileSync("pngquant", ["--force", "--nofs", "--strip", "--output", output, "-"], {
    input: await page.screenshot({ fullPage: true }),
  });
} finally {
  site.close();
  await browser.close();
}
