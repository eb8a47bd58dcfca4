export { functionName } from "../identity/parse-name.js";

export function withoutParameters(name: string): string {
  return name.replace(/\((?:[^()]|\([^()]*\))*\)$/, "");
}
