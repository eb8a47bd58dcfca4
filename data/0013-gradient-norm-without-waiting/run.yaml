# yaml-language-server: $schema=../../schemas/run.schema.json
title: Gradient norm without waiting
date: 2027-01-02
workstream: training
hardware: {cuda: "13.0"}
sources: [data/programs/steps/train_step.py]
variants:
  before:
    description: Reads each parameter's gradient norm with .item(), in every step
  after:
    description: Adds the norms up on the GPU, and reads the result only when it is logged
baseline: before
captures: "{variant}-[0-9].trace.json.gz"
sameWork: true
results: end-to-end.csv
endToEnd: {name: unprofiled step, unit: ms, better: lower}
reproducer: |
  for run in 1 2 3 4 5; do
    python data/programs/steps/train_step.py --trace before-$run.json.gz
    python data/programs/steps/train_step.py --trace after-$run.json.gz --norm-on-device
  done
  ncu-digest new "Gradient norm without waiting" --baseline before-*.json.gz --candidate after-*.json.gz
