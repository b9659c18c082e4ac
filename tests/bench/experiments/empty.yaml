title: An empty kernel
source: [empty.cu, empty.comp]
launch: {grid: 1, block: 32}
repetitions: 20
