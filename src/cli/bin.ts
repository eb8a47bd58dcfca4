#!/usr/bin/env node
import { isatty } from "node:tty";
import { loadProgram } from "./compiled.js";

// `ncu-digest report … | head` closes the pipe early, which is no fault.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

const streams = {
  out: (text: string): void => void process.stdout.write(text),
  err: (text: string): void => void process.stderr.write(text),
  interactive: isatty(2),
  env: process.env,
};

loadProgram(__dirname, require)
  .program.main(process.argv.slice(2), streams)
  .then((code) => {
    process.exitCode = code;
  });
