# A stack of parts for each case, and a diamond at its total. The first series holds the totals,
# with the place of the caption in column 1. In the others that column is where the part ends.
set grid xtics back linestyle 100
set ytics scale 0
set errorbars 0.8 * symbol_size
caption(text, fastest) = fastest ? text." (fastest)" : text

plot for [s = 2:series] data index s - 1 \
         using 1:2:($1 - $3):1:($2 - 0.46 * thickness):($2 + 0.46 * thickness) \
         title series_name[s] with boxxyerror fillcolor rgb colour(s) fillstyle solid 0.85 noborder, \
     data index 0 using 3:2:4:5 with xerrorbars pointtype -1 linecolor "black", \
     data index 0 using 3:2 with points pointtype 13 linecolor "white", \
     data index 0 using 3:2 with points pointtype 12 linecolor "black", \
     data index 0 using (only(has_times(strcol(7)), $1)):2:(caption(strcol(8), $6 > 0)) \
         with labels left offset 0.9, 0 font small noenhanced, \
     data index 0 using (only(!has_times(strcol(7)), 0)):2:("× ".strcol(8)) \
         with labels left offset 0.5, 0 font small noenhanced textcolor "#a32f00"
