// Reads the part of the Itanium C++ ABI that kernels' names use, and prints it as ncu does.

const BUILT_IN: Record<string, string> = {
  ...{ v: "void", b: "bool", c: "char", a: "signed char", h: "unsigned char", s: "short", t: "unsigned short" },
  ...{ i: "int", j: "unsigned int", l: "long", m: "unsigned long", x: "long long", y: "unsigned long long" },
  ...{ n: "__int128", o: "unsigned __int128", f: "float", d: "double", e: "long double", w: "wchar_t", z: "..." },
  ...{ Dn: "decltype(nullptr)", Dh: "half", Da: "auto", DF16_: "_Float16", DF16b: "__bf16" },
  ...{ Sa: "std::allocator", Sb: "std::basic_string", Ss: "std::string" },
};
const SUFFIXES: Record<string, string> = { P: " *", R: " &", O: " &&", Dp: "..." };

class Unreadable extends Error {}

class Reader {
  /** The kernel's own scope and function, which are worth having even if what follows cannot be read. */
  called = "";
  private at = 2;
  private depth = 0;
  /** What `S_`, `S0_` and so on stand for. */
  private readonly seen: string[] = [];

  constructor(private readonly text: string) {}

  encoding(): string {
    if (this.take(/TS/y)) return `typeinfo name for ${this.type()}`;
    const name = this.name();
    if (this.depth === 0) this.called = name;
    const types = this.until(/(?=[E.$_]|$)/y, () => this.type());
    if (types.length === 0) return name;
    return `${name.endsWith(">") ? `${types.shift()} ` : ""}${name}${parameterList(types)}`;
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text);
    if (match) this.at = pattern.lastIndex;
    return match;
  }

  private until(end: RegExp, read: () => string): string[] {
    if (++this.depth > 200) throw new Unreadable();
    const items: string[] = [];
    while (!this.take(end)) items.push(read());
    this.depth--;
    return items;
  }

  /** Back-references can double a text at each step, so its length needs a limit. */
  private keep(text: string): string {
    if (text.length > 100_000) throw new Unreadable();
    this.seen.push(text);
    return text;
  }

  private name(): string {
    if (this.take(/Z/y)) {
      const [outer] = this.until(/E/y, () => this.encoding());
      const name = `${outer?.replace(/^void /, "")}::${this.name()}`;
      this.take(/_\d|__\d+_/y);
      return name;
    }
    const isNested = this.take(/N[rVK]*[RO]?/y) !== null;
    let name = this.take(/St/y) ? "std" : "";
    for (;;) {
      const known = name === "" ? this.reference() : undefined;
      if (known !== undefined) name = known;
      else name = `${name}${name && "::"}${this.unqualified()}`;
      if (this.depth === 0) this.called = name;
      const hasArguments = this.text[this.at] === "I";
      if (hasArguments) name = (known === undefined ? this.keep(name) : name) + this.templateArguments();
      if (!isNested || this.take(/E/y)) return name;
      if (known === undefined || hasArguments) this.keep(name);
      this.take(/M/y);
    }
  }

  private reference(): string | undefined {
    const parameter = this.take(/T(\d*)_/y);
    if (parameter) return this.keep(`T${parameter[1] ? Number(parameter[1]) + 2 : 1}`);
    const [short, number] = this.take(/S[abs]|S([\dA-Z]*)_/y) ?? [];
    if (short === undefined) return undefined;
    return BUILT_IN[short] ?? this.seen[number ? Number.parseInt(number, 36) + 1 : 0] ?? "?";
  }

  private unqualified(): string {
    if (this.take(/Ul/y)) {
      const parameters = parameterList(this.until(/E/y, () => this.type()));
      const number = this.take(/(\d*)_/y)?.[1];
      return `[lambda${parameters} (instance ${number ? Number(number) + 2 : 1})]`;
    }
    if (this.take(/[a-z][a-zA-Z]|[CD]\d|Ut\d*_/y)) return "operator ()";
    let name = this.identifier().replace(/^_GLOBAL__N.*/, "<unnamed>");
    while (this.take(/B/y)) name += `[abi:${this.identifier()}]`;
    return name;
  }

  private identifier(): string {
    const length = Number(this.take(/L?([1-9]\d*)/y)?.[1]);
    if (!(this.at + length <= this.text.length)) throw new Unreadable();
    this.at += length;
    return this.text.slice(this.at - length, this.at);
  }

  private templateArguments(): string {
    return this.take(/I/y) ? `<${this.argumentList()}>` : "";
  }

  private argumentList(): string {
    return this.until(/E/y, () => this.argument())
      .filter(Boolean)
      .join(", ");
  }

  private argument(): string {
    if (this.take(/[JX](?:ad)?/y)) return this.argumentList();
    if (this.take(/L_Z/y)) return `&${this.until(/E/y, () => this.encoding())[0]}`;
    if (!this.take(/L/y)) return this.type();
    this.type();
    return this.take(/(\w*?)E/y)?.[1]?.replace(/^n/, "-") ?? "?";
  }

  private type(): string {
    const builtIn = this.take(/[a-jl-os-tv-z]|D[nha]|DF16[_b]/y)?.[0];
    if (builtIn) return BUILT_IN[builtIn] ?? "?";
    const wrapper = this.take(/[rVK]+|[PRO]|Dp|A\d*_|Dv\d+_|u/y)?.[0];
    if (wrapper) return this.keep(`${wrapper.endsWith("K") ? "const " : ""}${this.type()}${SUFFIXES[wrapper] ?? ""}`);
    if (this.take(/F/y)) {
      const [returned, ...parameters] = this.until(/E/y, () => this.type());
      return this.keep(`${returned} ${parameterList(parameters)}`);
    }
    const known = this.reference();
    if (known === undefined) return this.keep(this.name());
    return this.text[this.at] === "I" ? this.keep(known + this.templateArguments()) : known;
  }
}

function parameterList(types: string[]): string {
  return `(${types.join() === "void" ? "" : types.join(", ")})`;
}

/** A plain name stays as it is. One that can be read only in part ends in an ellipsis, like a name that was cut. */
export function demangled(name: string): string {
  if (!name.startsWith("_Z")) return name;
  const reader = new Reader(name);
  try {
    return reader.encoding();
  } catch (error) {
    if (!(error instanceof Unreadable || error instanceof RangeError)) throw error;
    return reader.called ? `${reader.called}${reader.called.endsWith(">") ? "(…" : "<…"}` : name;
  }
}
