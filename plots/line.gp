# Lines with their intervals. Cases without times lie in a band above the data.
set grid xtics ytics back linestyle 100
set clip two # a level line has both its ends on the border, or by rounding beyond it
set errorbars 0.6 * symbol_size
if (exists("failures_from")) {
    set object rectangle from graph 0, first failures_from to graph 1, 1 behind \
        fillcolor "#f3f3f3" fillstyle solid noborder
}
is(s, stroke) = series_stroke[s] eq stroke
as_band(s) = dense || is(s, "level")
dashes(s) = is(s, "measured") ? 1 : is(s, "published") ? 2 : 4
# A published figure has the hollow form of its measured line's symbol.
shape(s) = as_band(s) ? -1 : is(s, "published") ? symbol(s) & ~1 : symbol(s)
knee(number) = only($10 > 0, number)
top = exists("failures_from") ? failures_from : y_high

plot for [s = 1:series] data index s - 1 using (knee($1)):(y_low):(0):(top - y_low) \
         with vectors nohead dashtype 2 linecolor rgb colour(s), \
     data using (knee($1)):(top):("knee") with labels right offset -0.5, -0.6 font small, \
     for [s = 1:series] data index s - 1 using 1:(only(as_band(s), $4)):5 \
         with filledcurves fillcolor rgb colour(s) fillstyle transparent solid 0.18 noborder, \
     for [s = 1:series] data index s - 1 using 1:(only(!as_band(s), $3)):4:5 \
         with yerrorbars pointtype -1 linecolor rgb colour(s), \
     for [s = 1:series] data index s - 1 using 1:($3) title series_name[s] \
         with linespoints linewidth 1.6 dashtype dashes(s) pointtype shape(s) \
         pointsize 0.8 * symbol_size linecolor rgb colour(s), \
     for [s = 1:series] data index s - 1 using 1:(only(!has_times(strcol(7)), $2)) \
         with points pointtype 2 pointsize 0.7 * symbol_size linewidth 1.4 linecolor rgb colour(s), \
     data using 1:(only($6 > 0, $3)) title marks_fastest ? "fastest" : "" \
         with points pointtype 6 pointsize 2 * symbol_size linewidth 1.3 linecolor "black"
