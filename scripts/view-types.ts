// Reads from the source what type of view each page's template is rendered with.
import { ts } from "ts-json-schema-generator";
import type { Type, ViewTypes } from "../src/pages/markdown/view-types.js";

export function viewTypes(program: ts.Program): ViewTypes {
  const checker = program.getTypeChecker();
  const { pages, objects }: ViewTypes = { pages: {}, objects: {} };
  const names = new Map<ts.Type, string>();
  const isOurs = ({ declarations = [] }: ts.Symbol): boolean =>
    !declarations.some((declaration) => ts.isMethodSignature(declaration) || ts.isMethodDeclaration(declaration));

  const objectOf = (type: ts.Type, place: string): string => {
    const known = names.get(type);
    if (known) return known;
    const declared = (type.aliasSymbol ?? type.symbol)?.name ?? "__";
    let name = declared.startsWith("__") || type.aliasTypeArguments ? place : declared;
    while (name in objects) name += "_";
    const fields: Record<string, Type> = {};
    names.set(type, name);
    objects[name] = fields;
    for (const field of checker.getPropertiesOfType(type).filter(isOurs))
      if (!field.name.startsWith("__@"))
        fields[field.name] = typeOf(checker.getTypeOfSymbol(field), `${name}.${field.name}`);
    const values = type.getStringIndexType();
    if (values) fields["*"] = typeOf(values, `${name}.*`);
    return name;
  };

  const typeOf = (type: ts.Type, place: string): Type => {
    const present = type.isUnion()
      ? type.types.filter(({ flags }) => !(flags & ts.TypeFlags.Undefined || flags & ts.TypeFlags.Null))
      : null;
    if (present?.length) return [...new Set(present.flatMap((member) => typeOf(member, place)))].sort();
    if (type.isStringLiteral()) return [`'${type.value}`];
    if (type.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown | ts.TypeFlags.NonPrimitive)) return ["any"];
    if (checker.isArrayLikeType(type))
      return typeOf(type.getNumberIndexType() ?? type, place).map((item) => `${item}[]`);
    return [type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection) ? objectOf(type, place) : "plain"];
  };

  const visit = (node: ts.Node): void => {
    ts.forEachChild(node, visit);
    if (!ts.isCallExpression(node) || !ts.isPropertyAccessExpression(node.expression)) return;
    const [{ name, expression: owner }, [page, view]] = [node.expression, node.arguments];
    if (!page || !view || !["render", "phrase"].includes(name.text)) return;
    if (checker.getTypeAtLocation(owner).symbol?.name !== "Templates") return;
    for (const literal of typeOf(checker.getTypeAtLocation(page), "").filter((one) => one.startsWith("'"))) {
      const template = literal.slice(1);
      const given = [...new Set([...(pages[template] ?? []), ...typeOf(checker.getTypeAtLocation(view), template)])];
      // Facts that a page stored have no type, and are a part of the view that has one.
      pages[template] = given.filter((one) => one !== "any" && !objects[one]?.["*"]);
    }
  };
  for (const file of program.getSourceFiles()) if (!file.fileName.includes("node_modules")) visit(file);
  return { pages, objects };
}
