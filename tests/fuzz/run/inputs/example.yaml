# What a fuzzed journal is reported with. It names only columns that every run has.
claims:
  - says: The CPU is slower
    per: []
    holds: best(backend == cpu).time_us > 2 * best(backend != cpu).time_us
  - {says: All is well, holds: status == ok}
published:
  - {table: table.csv, match: ratio}
