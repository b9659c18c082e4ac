include: common.yaml
title: The sums of a matrix's columns
kernel: columns
buffers:
  c: {count: n}
