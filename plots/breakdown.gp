# A stack of parts for each case, and a diamond at its total. The first series holds the totals,
# with the place of the caption in column 1. In the others that column is where the part ends.
set grid xtics back linestyle 100
set ytics scale 0
set errorbars 0.8 * symbol_size
caption(text, fastest) = fastest ? text." (fastest)" : text

plot for [s = 2:series] data index block(s) \
         using 1:2:($1 - $3):1:($2 - 0.46 * thickness):($2 + 0.46 * thickness) \
         with boxxyerror fillcolor rgb fill_of(series_colour[s]) fillstyle solid fill_density noborder, \
     for [s = 2:series] data index block(s) \
         using (only(mono, $1)):2:($1 - $3):1:($2 - 0.46 * thickness):($2 + 0.46 * thickness) \
         with boxxyerror linecolor "black" fillstyle transparent pattern hatching_of(series_colour[s]) border, \
     data index first_block using 3:2:4:5 with xerrorbars pointtype -1 linecolor "black", \
     data index first_block using 3:2 with points pointtype 13 linecolor "white", \
     data index first_block using 3:2 with points pointtype 12 linecolor "black", \
     data index first_block using (only(has_times(strcol(7)), $1)):2:(caption(strcol(8), $6 > 0)) \
         with labels left offset 0.9, 0 font small noenhanced, \
     data index first_block using (only(!has_times(strcol(7)), 0)):2:("× ".strcol(8)) \
         with labels left offset 0.5, 0 font small noenhanced textcolor rgb failure_ink
