# For `ksweep report --spec`: the table and the figures of a two-column paper.
title: Six kernels, tuned and threaded
labels: {experiment: Kernel, variant: Version, reference: Plain, serial: Tuned, parallel: Threaded}
style: {width: 3.3in, font: Times, size: 8, mono: true, heading: false}

tables:
  - name: speedups
    rows: experiment
    columns: variant
    value: speedup
    cases: &largest n == 256 and variant != reference
    intervals: true
    mean: geometric

plots:
  - name: speedups
    kind: bar
    x: experiment
    y: speedup
    by: variant
    cases: *largest
    upright: true
    mean: geometric
    log: [y]
    style: {height: 2.2in}
  - name: times
    x: n
    by: variant
    panels: experiment
