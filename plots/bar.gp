# Bars with their intervals and values. A case without times has its status in place of a bar.
# Column 1 is where the caption goes.
set grid xtics back linestyle 100
set ytics scale 0
set errorbars 0.8 * symbol_size
start = x_is_log ? x_low : 0
caption(text, fastest) = fastest ? text." (fastest)" : text

plot for [s = 1:series] data index s - 1 \
         using 3:2:(start):3:($2 - 0.46 * thickness):($2 + 0.46 * thickness) title series_name[s] \
         with boxxyerror fillcolor rgb colour(s) fillstyle solid 0.85 noborder, \
     data using 3:2:4:5 with xerrorbars pointtype -1 linecolor "black", \
     data using (only(has_times(strcol(7)), $1)):2:(caption(strcol(8), $6 > 0)) \
         with labels left offset 0.5, 0 font small noenhanced, \
     data using (only(!has_times(strcol(7)), start)):2:("× ".strcol(8)) \
         with labels left offset 0.5, 0 font small noenhanced textcolor "#a32f00"
