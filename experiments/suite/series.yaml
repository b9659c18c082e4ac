include: common.yaml
title: A power series
kernel: series
buffers:
  a: {init: random}    # the series needs small values
