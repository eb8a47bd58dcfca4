// The schema generator reads declarations, so it cannot follow a type that is derived from a table or a zod schema.
import {
  AnyType,
  ArrayType,
  type BaseType,
  BooleanType,
  LiteralType,
  NullType,
  NumberType,
  ObjectProperty,
  ObjectType,
  StringType,
  type SubNodeParser,
  ts,
  UnionType,
} from "ts-json-schema-generator";

/** Gives it such types as the compiler has worked them out. */
export function derivedTypes(checker: ts.TypeChecker): SubNodeParser {
  let objects = 0;
  const converted = (type: ts.Type): BaseType => {
    const is = (flags: ts.TypeFlags): boolean => (type.flags & flags) !== 0;
    if (is(ts.TypeFlags.BooleanLike)) return new BooleanType();
    if (type.isUnion())
      return new UnionType(type.types.filter(({ flags }) => !(flags & ts.TypeFlags.Undefined)).map(converted));
    if (type.isStringLiteral()) return new LiteralType(type.value);
    if (is(ts.TypeFlags.StringLike)) return new StringType();
    if (is(ts.TypeFlags.NumberLike)) return new NumberType();
    if (is(ts.TypeFlags.Null)) return new NullType();
    if (!is(ts.TypeFlags.Object | ts.TypeFlags.Intersection)) return new AnyType();
    if (checker.isArrayLikeType(type)) return new ArrayType(converted(type.getNumberIndexType() ?? type));
    const fields = checker.getPropertiesOfType(type).map((field) => {
      const isRequired = !(field.flags & ts.SymbolFlags.Optional);
      return new ObjectProperty(field.name, converted(checker.getTypeOfSymbol(field)), isRequired);
    });
    return new ObjectType(`derived-${objects++}`, [], fields, true);
  };
  return {
    supportsNode: (node) => ts.isTypeAliasDeclaration(node) && /^(?!Omit<).*\btypeof\b/s.test(node.type.getText()),
    createType: (node) => {
      const { name } = node as ts.TypeAliasDeclaration;
      // Each cause has evidence of its own, which releases are free to change.
      return name.text.endsWith("Evidence")
        ? new ObjectType(name.text, [], [], true)
        : converted(checker.getTypeAtLocation(name));
    },
  };
}
