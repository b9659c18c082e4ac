include: common.yaml
title: A product of matrices
kernel: product
buffers:
  b: {type: float, count: n * n}
args: [a, b, c, int: n]
