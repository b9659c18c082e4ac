title: A shader and a NumPy function
include: common.yml
variants:
  shader: {source: scale.comp, defines: {FACTOR: [2, 3]}, launch: {block: [32, 64]}}
  numpy: {source: scale.py, args: [x]}
  plain: {source: scale.c}
baseline: variant == plain and backend == cpu
