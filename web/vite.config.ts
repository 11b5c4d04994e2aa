import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

const built = fileURLToPath(new URL("../build/web", import.meta.url));

export default defineConfig({
  base: "./", // so that the site works from any folder of any server
  resolve: { alias: { "@engine": built } },
  worker: { format: "es" },
  build: { outDir: `${built}/site`, emptyOutDir: true, modulePreload: false },
  preview: { host: "127.0.0.1" },
});
