import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { type BuildOptions, build, type OutputFile, type Plugin, transform } from "esbuild";
import { CHUNKS, cacheOf, loadProgram } from "../src/cli/compiled.js";
import { precompiledTemplates, TEMPLATES_MODULE } from "./precompile.js";

const templates: Plugin = {
  name: "templates",
  setup(bundler) {
    bundler.onResolve({ filter: new RegExp(`^${TEMPLATES_MODULE}$`) }, ({ path }) => ({ path, namespace: "virtual" }));
    bundler.onLoad({ filter: /./, namespace: "virtual" }, () => ({ contents: precompiledTemplates() }));
  },
};

function licencesOf(inputs: string[]): string {
  const packages = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  const texts = [...packages].sort().flatMap((folder) =>
    readdirSync(folder)
      .filter((file) => /^licen[cs]e/i.test(file))
      .map((file) => `${folder.replace(/^.*node_modules\//, "")}\n\n${readFileSync(`${folder}/${file}`, "utf8")}`),
  );
  return texts.join(`\n${"-".repeat(80)}\n`);
}

/** Runs a report on a shipped digest's captures, so that the cache holds the functions that one needs. */
async function writeCodeCache(): Promise<void> {
  const { program, scripts } = loadProgram(resolve("dist"), createRequire(import.meta.url));
  const quiet = { out: (): void => {}, err: console.error, interactive: false, env: {} };
  for (const sample of ["full.details.csv", "full.raw.csv"])
    await program.main(["report", `data/0001-kernel-zoo/${sample}`], quiet);
  for (const [chunk, script] of scripts) writeFileSync(cacheOf(chunk), script.createCachedData());
}

/** esbuild splits only ES modules, and V8 caches the code only of scripts. */
async function writeAsScript({ path, text }: OutputFile): Promise<void> {
  const options = { format: "cjs", minifyWhitespace: true, supported: { "dynamic-import": false } } as const;
  writeFileSync(path, `(function (module, require, __filename) {${(await transform(text, options)).code}})`);
}

// Bundled, because finding and opening hundreds of modules would be most of a small report's time.
const common = {
  bundle: true,
  platform: "node",
  target: "node20",
  minifyWhitespace: true,
  minifySyntax: true,
  metafile: true,
  plugins: [templates],
} satisfies BuildOptions;

rmSync("dist", { recursive: true, force: true });
await build({ ...common, entryPoints: ["src/cli/bin.ts"], outfile: "dist/cli.cjs", format: "cjs" });
const { metafile, outputFiles } = await build({
  ...common,
  entryPoints: ["src/cli/main.ts"],
  outdir: `dist/${CHUNKS}`,
  format: "esm",
  splitting: true,
  write: false,
  define: { "import.meta.filename": "__filename", "import.meta.url": "__filename" },
});
mkdirSync(`dist/${CHUNKS}`);
await Promise.all(outputFiles.map(writeAsScript));
await build({
  ...common,
  entryPoints: ["src/index.ts"],
  outdir: "dist",
  chunkNames: "chunks/api-[hash]",
  format: "esm",
  splitting: true,
  // Some dependencies are CommonJS.
  banner: {
    js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url),__filename=import.meta.filename;',
  },
});
writeFileSync("dist/THIRD-PARTY-LICENCES.txt", licencesOf(Object.keys(metafile.inputs)));
await writeCodeCache();
