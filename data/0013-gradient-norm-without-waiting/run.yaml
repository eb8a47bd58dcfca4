# yaml-language-server: $schema=../../schemas/run.schema.json
title: Gradient norm without waiting
date: 2027-01-02
variants:
  baseline:
    captures: [before-1.trace.json.gz, before-2.trace.json.gz, before-3.trace.json.gz, before-4.trace.json.gz, before-5.trace.json.gz]
  candidate:
    captures: [after-1.trace.json.gz, after-2.trace.json.gz, after-3.trace.json.gz, after-4.trace.json.gz, after-5.trace.json.gz]
