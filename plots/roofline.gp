# A point for each case, under the ceilings. A roof has three points, and its ridge is the second.
set grid xtics ytics back linestyle 100
set errorbars 0.6 * symbol_size
set clip two
is_roof(s) = series_stroke[s] eq "roof"
cases = sum [s = 1:series] !is_roof(s)
highest = cases + (cases < series)
# Where the figure is dense, a series of a few cases still has full symbols.
is_crowd(s) = dense && series_points[s] > 20
# gnuplot reads the title even of a loop that has no turns.
roof_name(s) = s <= series ? series_name[s] : ""

plot for [s = cases + 1:series] data index s - 1 using 1:3 \
         with lines linewidth 1.6 dashtype s - cases linecolor "#444444", \
     for [s = 1:cases] data index s - 1 using 1:(only(!dense, $3)):4:5 \
         with yerrorbars pointtype -1 linecolor rgb colour(s), \
     for [s = 1:cases] data index s - 1 using 1:3 with points pointtype symbol(s) \
         pointsize symbol_size * (is_crowd(s) ? 0.5 : 1) linecolor rgb faded(s, 0.5 * is_crowd(s)), \
     for [s = cases + 1:highest] data index s - 1 every ::1::1 \
         using (x_high):3:(strcol(8)." GFLOP/s") with labels right offset 0, 0.6 font small, \
     for [s = cases + 1:highest] data index s - 1 every ::1::1 \
         using ($1 / 1.5):($3 / 1.5):(sprintf($3 / $1 < 1000 ? "%.3g GB/s" : "%.0f GB/s", $3 / $1)) \
         with labels right offset -1, 0.3 font small, \
     for [s = 1:cases] keyentry title series_name[s] \
         with points pointtype symbol(s) linecolor rgb colour(s), \
     for [s = cases + 1:series] keyentry title roof_name(s) \
         with lines linewidth 1.6 dashtype s - cases linecolor "#444444", \
     data using 1:(only($6 > 0, $3)) title marks_fastest ? "fastest" : "" \
         with points pointtype 6 pointsize 2 * symbol_size linewidth 1.3 linecolor "black"
