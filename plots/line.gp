# Lines with their intervals. Cases without times lie in a band above the data.
set grid xtics ytics back linestyle 100
set clip two # a level line has both its ends on the border, or by rounding beyond it
set errorbars 0.6 * symbol_size
if (exists("failures_from")) {
    set object rectangle from graph 0, first failures_from to graph 1, 1 behind \
        fillcolor "#f3f3f3" fillstyle solid noborder
}
if (marks_one && y_low < 1 && y_high > 1) {
    set arrow from graph 0, first 1 to graph 1, first 1 nohead back dashtype 2 linecolor "#444444"
}
as_band(s) = dense || series_stroke[s] eq "level"
dashes(s) = dashes_of(series_colour[s], series_stroke[s])
shape(s) = dense ? -1 : shape_of(series_colour[s], series_stroke[s])
shown(number) = within(number, y_low, y_high)
knee(number) = only($10 == 1, number)
top = exists("failures_from") ? failures_from : y_high

plot for [s = 1:series] data index block(s) using (knee($1)):(y_low):(0):(top - y_low) \
         with vectors nohead dashtype 2 linecolor rgb colour(s), \
     data index first_block:last_block using (knee($1)):(top):("knee") with labels right offset -0.5, -0.6 font small, \
     for [s = 1:series] data index block(s) using 1:(only(as_band(s), shown($4))):(shown($5)) \
         with filledcurves fillcolor rgb colour(s) fillstyle transparent solid 0.18 noborder, \
     for [s = 1:series] data index block(s) using 1:(only(!as_band(s), $3)):4:5 \
         with yerrorbars pointtype -1 linecolor rgb colour(s), \
     for [s = 1:series] data index block(s) using 1:($3) \
         with linespoints linewidth 1.6 dashtype dashes(s) pointtype shape(s) \
         pointsize 0.8 * symbol_size linecolor rgb colour(s), \
     for [s = 1:series] data index block(s) using 1:(only(!has_times(strcol(7)), $2)) \
         with points pointtype 2 pointsize 0.7 * symbol_size linewidth 1.4 linecolor rgb colour(s), \
     data index first_block:last_block using 1:(only($6 > 0, $3)) \
         with points pointtype 6 pointsize 2 * symbol_size linewidth 1.3 linecolor "black", \
     data index first_block:last_block using 1:(only($10 > 1, $3)):($10 == 2 ? "slower" : "faster") \
         with labels right offset -1, 0.5 font small point pointtype 6 pointsize 2 * symbol_size \
         linewidth 1.3 linecolor "black"
