title: Two devices, and placed pages
include: common.yml
variants:
  split:
    source: scale.cl
    devices: [1, 2, 4]
    params: {share: n // devices}
    buffers:
      x: {device: each}
      part: {type: float, count: share, role: scratch, device: each}
    steps:
      - for: {k: {from: 0, to: devices - 1}}
        device: k
        steps:
          - {kernel: scale, args: [x + k * share, part, int: share], launch: {items: share}}
          - copy: {from: part, to: y + k * share}
  placed:
    source: scale.c
    buffers: {x: {numa: [local, remote], pages: [normal, huge]}}
    launch: {pin: compact}
