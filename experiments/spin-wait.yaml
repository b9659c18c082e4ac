title: What does a pause in a spin loop change?
description: >
  Two threads, each on a core of its own, hand a baton back and forth. The one without it spins,
  spins with a pause, yields its core, or sleeps on a futex.

kernel: relay
source: ../kernels/spin-wait/$variant.c
params:
  turns: 2000
buffers:
  result: {type: uint, count: 1, role: out}
args: [result, int: turns]
launch: {threads: 2}
cache: warm
reference: {source: ../kernels/spin-wait/reference.c}
work: {items: turns}

variants:
  bare: {}
  pause: {flags: [-msse2]}
  yield: {}
  futex: {}

plots:
  - name: hand-off
    kind: bar
    x: variant
    y: 1000 * time_us / turns
    y_label: time of a hand-off (ns)

claims:
  - says: A pause changes the time of a hand-off by less than half
    holds: 1 / 1.5 < best(variant == pause).time_us / best(variant == bare).time_us < 1.5
    required: false
  - says: Sleeping on a futex takes ten times as long as spinning
    holds: best(variant == futex).time_us > 10 * best(variant == bare).time_us
    required: false
