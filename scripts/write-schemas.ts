import { mkdirSync, writeFileSync } from "node:fs";
import {
  createFormatter,
  createParser,
  createProgram,
  DEFAULT_CONFIG,
  LiteralType,
  SchemaGenerator,
  type SubNodeParser,
  ts,
  UnionType,
} from "ts-json-schema-generator";
import { METRIC_IDS } from "../src/gpu/metrics.js";
import { configSchema } from "../src/project/config.js";
import { runSchema } from "../src/project/run-schema.js";
import { editorSchema } from "../src/project/yaml/fields.js";

// Later releases may add fields, so the output's schemas allow more than they list.
const config = { ...DEFAULT_CONFIG, path: "src/study/json.ts", skipTypeCheck: true, additionalProperties: true };
const program = createProgram(config);
// The generator cannot evaluate the metric table, whose keys this type is.
const metricIds: SubNodeParser = {
  supportsNode: (node) => ts.isTypeAliasDeclaration(node) && node.name.text === "MetricId",
  createType: () => new UnionType(METRIC_IDS.map((id) => new LiteralType(id))),
};
const types = new SchemaGenerator(
  program,
  createParser(program, config, (parsers) => parsers.addNodeParser(metricIds)),
  createFormatter(config),
  config,
);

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
