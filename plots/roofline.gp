# A point for each case, under the ceilings. A roof has three points, and its ridge is the second.
set grid xtics ytics back linestyle 100
set errorbars 0.6 * symbol_size
set clip two
is_roof(s) = series_stroke[s] eq "roof"
cases = sum [s = 1:series] !is_roof(s)
highest = cases + (cases < series)
# Where the figure is dense, a series of a few cases still has full symbols.
is_crowd(s) = dense && series_points[s] > 20

plot for [s = cases + 1:series] data index block(s) using 1:3 \
         with lines linewidth 1.6 dashtype s - cases linecolor "#444444", \
     for [s = 1:cases] data index block(s) using 1:(only(!dense, $3)):4:5 \
         with yerrorbars pointtype -1 linecolor rgb colour(s), \
     for [s = 1:cases] data index block(s) using 1:3 with points pointtype symbol(s) \
         pointsize symbol_size * (is_crowd(s) ? 0.5 : 1) linecolor rgb faded(s, 0.5 * is_crowd(s)), \
     for [s = cases + 1:highest] data index block(s) every ::1::1 \
         using (x_high):3:(strcol(8)." GFLOP/s") with labels right offset 0, 0.6 font small, \
     for [s = cases + 1:highest] data index block(s) every ::1::1 \
         using ($1 / 1.5):($3 / 1.5):(sprintf($3 / $1 < 1000 ? "%.3g GB/s" : "%.0f GB/s", $3 / $1)) \
         with labels right offset -1, 0.3 font small, \
     data index first_block:last_block using 1:(only($6 > 0, $3)) \
         with points pointtype 6 pointsize 2 * symbol_size linewidth 1.3 linecolor "black"
