title: Pipelined projection
date: 2027-01-02
commit: dfab3f1200ff
dirty: false
hardware:
  gpu: NVIDIA H200
  cc: "9.0"
  sms: 132
  driver: 580.178.04
  cuda: "13.0"
profiler:
  version: 2025.3.1.0
  clockControl: none
  cacheControl: all
  replayMode: kernel
sources: [data/programs/projection.py]
reproducer: |-
  ncu-digest capture --title 'Pipelined projection' --runs 3 --variant one-stage=1 \
    --variant four-stages=4 --end-to-end 'python3 data/programs/projection.py {variant} 200' \
    --higher tflops --score error --tolerance 0.0001 -- python3 data/programs/projection.py {variant}
programs:
  one-stage: f4cd4b5badcc6dfc
  one-stage-unprofiled: 9d32c106b3697d9e
  four-stages: 81d2cafecd7134a8
  four-stages-unprofiled: 69762999e443724a
variants:
  one-stage: {}
  four-stages: {}
baseline: one-stage
captures: ["{variant}-run[0-9]*.csv"]
counters: ["{variant}-full.csv.gz", "{variant}-full.source.csv.gz"]
results: end-to-end.csv
endToEnd:
  - name: tflops
    better: higher
correctness:
  - name: error
    absolute: 0.0001
