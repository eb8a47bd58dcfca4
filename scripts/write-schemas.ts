import { mkdirSync, writeFileSync } from "node:fs";
import { createGenerator } from "ts-json-schema-generator";
import { configSchema } from "../src/project/config.js";
import { editorSchema } from "../src/project/fields.js";
import { runSchema } from "../src/project/run-schema.js";

// Later releases may add fields, so the output's schemas allow more than they list.
const types = createGenerator({ path: "src/digest/json.ts", skipTypeCheck: true, additionalProperties: true });

const schemas = {
  run: editorSchema(runSchema),
  config: editorSchema(configSchema),
  report: types.createSchema("ReportJson"),
  compare: types.createSchema("CompareJson"),
};

mkdirSync("schemas", { recursive: true });
for (const [name, schema] of Object.entries(schemas)) {
  writeFileSync(`schemas/${name}.schema.json`, `${JSON.stringify(schema, null, 2)}\n`);
}
