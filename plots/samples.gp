# Every sample of a case in a strip, and on it the median with its interval.
set grid xtics back linestyle 100
set ytics scale 0
set errorbars 1.2 * symbol_size

plot for [s = 1:series] data index block(series + s) using 1:2 \
         with points pointtype 7 pointsize 0.55 * symbol_size linecolor rgb faded(s, 0.4), \
     data index first_block:last_block using 3:2:4:5 with xerrorbars pointtype -1 linewidth 1.4 linecolor "black", \
     data index first_block:last_block using 3:($2 - thickness / 2):(0):(thickness) \
         with vectors nohead linewidth 2 linecolor "black", \
     data index first_block:last_block using (only($6 > 0, $1)):2:("fastest") with labels left offset 1, 0 font small, \
     data index first_block:last_block using (only(!has_times(strcol(7)), x_low)):2:("× ".strcol(8)) \
         with labels left offset 0.5, 0 font small noenhanced textcolor rgb failure_ink
