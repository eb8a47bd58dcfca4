import { asInputError } from "../support/errors.js";

/** For a `catch` where faulty input only means that there is no answer. Our own bugs are thrown on. */
export function ignoreInputError(error: unknown): undefined {
  asInputError(error, "");
}
