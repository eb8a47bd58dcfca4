import { defineConfig } from "vitest/config";
import { precompiledTemplates, TEMPLATES_MODULE } from "./scripts/precompile.js";

export default defineConfig({
  plugins: [
    {
      name: "templates",
      resolveId: (id) => (id === TEMPLATES_MODULE ? `\0${id}` : null),
      load: (id) => (id === `\0${TEMPLATES_MODULE}` ? precompiledTemplates() : null),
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
