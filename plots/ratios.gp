# Each case's new time over its old, with its interval. The shaded band is 5% either way.
set grid xtics back linestyle 100
if (!dense) { set ytics scale 0 }
set errorbars dense ? 0 : 0.8 * symbol_size
set object rectangle from first 1 / 1.05, graph 0 to first 1.05, graph 1 behind \
    fillcolor "#f0f0f0" fillstyle solid noborder
set arrow from first 1, graph 0 to first 1, graph 1 nohead linecolor "#444444"

plot for [s = 1:series] data index block(s) using 3:2:4:5 \
         with xerrorbars pointtype -1 linecolor rgb faded(s, dense ? 0.75 : 0), \
     for [s = 1:series] data index block(s) using 3:2 \
         with points pointtype symbol(s) pointsize symbol_size * (dense ? 0.35 : 0.9) \
         linecolor rgb colour(s)
