title: Published tables that are not UTF-8
source: scale.c
params: {n: [1000, 1e6]}
buffers:
  in: {type: float, count: n}
  out: {type: float, count: n, role: out}
args: [in, out, int: n]
reference: {source: scale.c}
repetitions: 5
restarts: 4

claims:
  - {says: More elements take longer, holds: best(n == 1e6).time_us > best(n == 1000).time_us}
published:
  - {table: windows-1252.csv, source: made up for this test, match: order}
  - {table: windows-1251.csv, source: made up for this test, match: order}
  - {table: utf-16.csv, source: made up for this test, match: order}
