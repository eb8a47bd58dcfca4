title: Tiled blur on a second GPU
date: 2027-01-02
hardware:
  gpu: NVIDIA H100 80GB HBM3
  cc: "9.0"
  sms: 132
  driver: 580.178.04
  cuda: "13.0"
profiler:
  version: 2025.3.1.0
  clockControl: none
  cacheControl: all
  replayMode: kernel
reproducer: |
  ncu-digest capture --title 'Tiled blur on a second GPU' --number 0006 \
    --variant baseline --variant tiled --end-to-end './{variant} 1920 1080 2000' \
    --higher fps --score score --tolerance 0.00005 --pair gain+offset+clamp01=tone_fused \
    -- ./{variant} 1920 1080 3
variants:
  baseline: {}
  tiled: {}
baseline: baseline
captures:
  - "{variant}-run*.csv"
counters:
  - "{variant}-full.csv"
pairs:
  - baseline:
      - gain
      - offset
      - clamp01
    candidate:
      - tone_fused
results: end-to-end.csv
endToEnd:
  - name: fps
    better: higher
correctness:
  - name: score
    absolute: 0.00005
