// YAML is read as text throughout, so that `0734` and `13.30` stay as typed. These give the text its types.
import * as z from "zod";
import { normalCapability } from "../../gpu/architectures.js";
import { isAmbiguous, printedNumber, readNumber } from "../../input/text/numbers.js";
import { fold } from "../../support/text.js";
import { possibleDates } from "./dates.js";

export const text = z.string().trim().min(1);

/** A description and a correct example, for editors and for error messages. */
export function about<T extends z.ZodType>(schema: T, description: string, example: unknown): T {
  // Not `examples`, which zod drops from any schema that converts its input.
  return schema.meta({ description, example });
}

export function optional<T extends z.ZodType>(schema: T, description: string, example: unknown): z.ZodOptional<T> {
  return about(schema.optional(), description, example);
}

export function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isBlank(value: unknown): boolean {
  return value === null || (typeof value === "string" && /^(?:|~|null)$/.test(value.trim()));
}

/** A strict map whose keys may be typed in any case, with `_`, `-` or spaces. A blank value counts as left out. */
export function keys<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const known = new Map(Object.keys(shape).map((key) => [fold(key), key]));
  const tidy = (value: unknown): unknown => {
    if (!isMap(value)) return isBlank(value) ? {} : value;
    const entries = Object.entries(value).filter(([key, item]) => !(isBlank(item) && known.has(fold(key))));
    return Object.fromEntries(entries.map(([key, item]) => [known.get(fold(key)) ?? key, item]));
  };
  return z.preprocess(tidy, z.strictObject(shape));
}

/** A list, or a single item without brackets. */
export function list<T extends z.ZodType>(item: T): z.ZodType<z.output<T>[]> {
  return z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item));
}

/** A list of names that hold no commas, so `a, b` needs no brackets either. */
export const names = z.preprocess((value) => (typeof value === "string" ? value.split(/[,;]/) : value), z.array(text));

export function oneOf<const Values extends readonly [string, ...string[]]>(values: Values): z.ZodType<Values[number]> {
  return z.preprocess(
    (value) => values.find((known) => typeof value === "string" && fold(known) === fold(value)) ?? value,
    z.enum(values),
  );
}

function toNumber(value: unknown): unknown {
  if (typeof value !== "string") return value;
  const reading = readNumber(value);
  // `1.234` is a YAML number; `1,234` is not, and could mean either.
  return isAmbiguous(reading) && value.includes(",") ? value : (reading.point ?? reading.comma ?? value);
}

export function numeric(schema: z.ZodNumber = z.number()): z.ZodType<number> {
  return z.preprocess(toNumber, schema);
}

/** A figure that keeps its digits, since they say how exact it is. */
export const printed = text.transform((typed, context) => {
  const number = isAmbiguous(readNumber(typed)) && typed.includes(",") ? undefined : printedNumber(typed, "point");
  if (!number) context.addIssue({ code: "custom", message: "is not a number" });
  return number ?? z.NEVER;
});

/** `0.001` or `0.1%`. */
export const fraction = z.preprocess(
  (value) => {
    const number = toNumber(value);
    return typeof number === "number" && String(value).includes("%") ? number / 100 : number;
  },
  z.number().min(0).lt(1, "it must be a fraction under 1, or end in %"),
);

export const flag = z.preprocess((value) => {
  const word = fold(String(value));
  return /^(?:true|yes|on)$/.test(word) || (/^(?:false|no|off)$/.test(word) ? false : value);
}, z.boolean());

export const date = text.transform((typed, context) => {
  const [first, second] = possibleDates(typed);
  if (first && !second) return first;
  context.addIssue({ code: "custom", message: first ? `could be ${first} or ${second}` : "is not a date" });
  return z.NEVER;
});

export const capability = text.transform((typed, context) => {
  const cc = normalCapability(typed);
  if (cc === undefined) context.addIssue({ code: "custom", message: "is not a compute capability" });
  return cc ?? z.NEVER;
});

/** The schema for editors, which read `0743` as a number and should accept what we do. */
export function editorSchema(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  return z.toJSONSchema(schema, {
    io: "input",
    target: "draft-7",
    override: ({ jsonSchema }) => {
      const node = jsonSchema as Record<string, unknown>;
      if ("example" in node) node.examples = [node.example];
      delete node.example;
      delete node.propertyNames;
      if ((node.type === "string" && !node.enum) || node.type === "number") node.type = ["string", "number"];
      if (node.type !== "array") return;
      node.anyOf = [{ type: "array", items: node.items }, node.items];
      delete node.type;
      delete node.items;
    },
  });
}
