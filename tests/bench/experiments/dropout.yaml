title: Should dropout read its masks, or draw them again?
source: dropout.cu
params: {n: 2^25}
defines: {READS_MASKS: [0, 1]}
buffers:
  x: {type: float, count: n}
  masks: {type: uint8, count: n // 4}
  y: {type: float, count: n, role: out}
args: [x, masks, y]
launch: {items: n // 4, block: 256}
setup:
  source: dropout.cu
  kernel: store_masks
  defines: {READS_MASKS: 0}
  args: [masks]
  launch: {items: n // 4, block: 256}
reference: {source: dropout.c, args: [x, masks, y, int: n]}
search: {strategy: all}
