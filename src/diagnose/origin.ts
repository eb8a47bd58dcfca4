import { identify, type Origin } from "../identity/identify.js";

export type { Origin };

export function originOf(name: string): Origin {
  return identify(name).origin;
}
