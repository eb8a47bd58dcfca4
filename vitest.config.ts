import { defineConfig } from "vitest/config";
import { TEMPLATE_MODULES } from "./scripts/precompile.js";

export default defineConfig({
  plugins: [
    {
      name: "templates",
      resolveId: (id) => (Object.hasOwn(TEMPLATE_MODULES, id) ? `\0${id}` : null),
      load: (id) => TEMPLATE_MODULES[id.slice(1)]?.(),
    },
  ],
  test: {
    // Tests change the working folder, which threads cannot.
    pool: "forks",
    testTimeout: 60_000,
    hookTimeout: 60_000,
    projects: [
      { extends: true, test: { name: "unit", include: ["test/**/*.test.ts"], exclude: ["test/site"] } },
      { extends: true, test: { name: "site", include: ["test/site/*.test.ts"] } },
    ],
  },
});
