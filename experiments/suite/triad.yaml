include: common.yaml
title: A matrix plus a multiple of another
kernel: triad
buffers:
  b: {type: float, count: n * n}
args: [a, b, c, int: n]
