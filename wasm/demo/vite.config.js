import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

const built = (path) => fileURLToPath(new URL(`../../build-wasm/${path}`, import.meta.url));

export default defineConfig({
  base: "./",
  resolve: { alias: { gradcast: built("package/index.js") } },
  worker: { format: "es" },
  // The page's Content-Security-Policy allows no data: URLs, so nothing is inlined.
  build: { outDir: built("demo"), emptyOutDir: true, target: "es2022", assetsInlineLimit: 0 },
});
