import { stringify } from "yaml";
import * as z from "zod";
import { suggest } from "../../support/suggest.js";
import { clip } from "../../support/text.js";

interface SchemaNode {
  properties?: Record<string, SchemaNode>;
  additionalProperties?: SchemaNode | boolean;
  items?: SchemaNode;
  example?: unknown;
}

const EXPECTED: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "a set of keys",
  record: "a set of keys",
};

/** The schema at this path, and the nearest example on the way to it. */
function follow(schema: z.ZodType, path: PropertyKey[]): { node: SchemaNode | undefined; example: unknown } {
  let node = z.toJSONSchema(schema, { io: "input" }) as SchemaNode | undefined;
  let example = node?.example;
  for (const key of path) {
    const anyKey = typeof node?.additionalProperties === "object" ? node.additionalProperties : undefined;
    node = typeof key === "number" ? node?.items : (node?.properties?.[String(key)] ?? anyKey);
    if (node?.example !== undefined) example = { [key]: node.example };
  }
  return { node, example };
}

function complaint(issue: z.core.$ZodIssue): string {
  if (issue.input === undefined && issue.code !== "custom") return "is missing";
  const arrived = issue.input === undefined ? "" : `${clip(JSON.stringify(issue.input), 60)} `;
  if (issue.code === "invalid_type") return `${arrived}is not ${EXPECTED[issue.expected] ?? issue.expected}`;
  if (issue.code === "invalid_value") return `${arrived}is not one of ${issue.values.join(", ")}`;
  return issue.code === "custom" ? arrived + issue.message : `${arrived}is not valid (${issue.message})`;
}

/** The most telling issue, with what arrived and a correct example. A misspelt key explains a missing one. */
export function describeIssue(schema: z.ZodType, issues: z.core.$ZodIssue[]): { at: PropertyKey[]; reason: string } {
  const issue = (issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0]) as z.core.$ZodIssue;
  const { node, example } = follow(schema, issue.path);
  const shown = `\n  For example:\n${stringify(example).trimEnd().replace(/^/gm, "    ")}`;
  if (issue.code === "unrecognized_keys") {
    const [key = ""] = issue.keys;
    const valid = Object.keys(node?.properties ?? {});
    return {
      at: [...issue.path, key],
      reason: `unknown key "${clip(key, 60)}".${suggest(key, valid)}\n  Valid here: ${valid.join(", ")}${shown}`,
    };
  }
  const name = issue.path.filter((key) => typeof key === "string").join(".") || "the file";
  return { at: issue.path, reason: `${name}${issue.input === undefined ? "" : ":"} ${complaint(issue)}.${shown}` };
}
