#!/usr/bin/env node
import { fstatSync, writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { writeFailure } from "../project/whole-file.js";
import { systemCode } from "../support/errors.js";
import { loadProgram } from "./compiled.js";

let isOutputLost = false;

function loseOutput(error: unknown): void {
  // `ncu-digest report … | head` closes the pipe early, which is no fault.
  if (isOutputLost || systemCode(error) === "EPIPE") return;
  isOutputLost = true;
  process.exitCode = 2;
  process.stderr.write(`error: ${writeFailure(error, "standard output").message}\n`);
}

/** Node's own stream ignores a short write to a file, which is how a disk fills up. */
function writeToFile(text: string): void {
  try {
    if (!isOutputLost) writeFileSync(1, text);
  } catch (error) {
    loseOutput(error);
  }
}

/** A flag voids the code caches, so these are set after loading. */
function tuneV8(): void {
  // Garbage would grow to several times the live data.
  setFlagsFromString("--heap-growing-percent=15");
  // Node 20 would optimise code that a short run is nearly done with, and wait for that at exit. Later ones lack the flag.
  if (process.versions.node.startsWith("20.")) setFlagsFromString("--interrupt-budget=400000");
}

process.stdout.on("error", loseOutput);
// After a hang-up there is nobody to tell, and the work in hand must still be put away.
process.stderr.on("error", () => {});

const streams = {
  out: fstatSync(1).isFile() ? writeToFile : (text: string): void => void process.stdout.write(text),
  err: (text: string): void => void process.stderr.write(text),
  interactive: process.stderr.isTTY === true,
  env: process.env,
};

loadProgram(__dirname, require)
  .program.main(process.argv.slice(2), streams, tuneV8)
  .then((code) => {
    if (!isOutputLost) process.exitCode = code;
  });
