title: A search with a model
include: common.yml
source: scale.c
defines: {STEP: {from: 1, to: 40}}
search: {cases: 12, from: earlier, always: STEP == 40, minimize: time_us * (1 + STEP / 100)}
