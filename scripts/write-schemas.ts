import { mkdirSync, writeFileSync } from "node:fs";
import {
  createFormatter,
  createParser,
  createProgram,
  DEFAULT_CONFIG,
  SchemaGenerator,
} from "ts-json-schema-generator";
import { configSchema } from "../src/project/config.js";
import { runSchema } from "../src/project/run-schema.js";
import { editorSchema } from "../src/project/yaml/fields.js";
import { derivedTypes } from "./derived-types.js";
import { viewTypes } from "./view-types.js";

// Later releases may add fields, so the output's schemas allow more than they list.
const config = {
  ...DEFAULT_CONFIG,
  path: "src/**/*.ts",
  tsconfig: "tsconfig.json",
  skipTypeCheck: true,
  additionalProperties: true,
};
const program = createProgram(config);
const types = new SchemaGenerator(
  program,
  createParser(program, config, (parsers) => parsers.addNodeParser(derivedTypes(program.getTypeChecker()))),
  createFormatter(config),
  config,
);

/** The JSON prints an undefined field as null. Only `metrics` leaves out what it lacks. */
function withNulls(key: string, value: { properties?: Record<string, object>; required?: string[] }): object {
  if (!value?.properties || key === "Metrics") return value;
  const fields = Object.entries(value.properties).map(([name, field]) =>
    value.required?.includes(name) ? [name, field] : [name, { anyOf: [field, { type: "null" }] }],
  );
  return { ...value, properties: Object.fromEntries(fields) };
}

/** A generic type's definition gets a generated name, so it is written out where it is used. */
function schemaOf(type: string): unknown {
  const schema = types.createSchema(type);
  const isGenerated = (name: string): boolean => name.includes("<");
  const inlined = JSON.stringify(schema, (key, value) => {
    const name = decodeURIComponent(value?.$ref?.split("/").at(-1) ?? "");
    if (!isGenerated(name)) return isGenerated(key) ? undefined : value;
    return { ...(schema.definitions?.[name] as object), ...value, $ref: undefined };
  });
  return JSON.parse(inlined, withNulls);
}

const schemas = {
  run: editorSchema(runSchema),
  config: editorSchema(configSchema),
  report: schemaOf("ReportJson"),
  history: schemaOf("History"),
  compare: schemaOf("CompareJson"),
};

mkdirSync("schemas", { recursive: true });
for (const [name, schema] of Object.entries(schemas)) {
  writeFileSync(`schemas/${name}.schema.json`, `${JSON.stringify(schema, null, 2)}\n`);
}

const { pages, objects } = viewTypes(program);
const lineEach = (types: object): string =>
  Object.entries(types)
    .map(([name, type]) => `${JSON.stringify(name)}:${JSON.stringify(type)}`)
    .sort()
    .join(",\n");
writeFileSync("schemas/views.json", `{"pages":{\n${lineEach(pages)}\n},"objects":{\n${lineEach(objects)}\n}}\n`);
