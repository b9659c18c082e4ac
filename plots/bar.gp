# Bars with their intervals and values. A case without times has its status in place of a bar.
# Column 1 is where the caption goes.
set grid xtics back linestyle 100
set ytics scale 0
set errorbars 0.8 * symbol_size
if (marks_one && x_low < 1 && x_high > 1) {
    set arrow from first 1, graph 0 to first 1, graph 1 nohead back dashtype 2 linecolor "#444444"
}
shown(number) = within(number, x_low, x_high)
caption(text, fastest) = fastest ? text." (fastest)" : text

plot for [s = 1:series] data index block(s) \
         using (shown($3)):2:(shown(0)):(shown($3)):($2 - 0.46 * thickness):($2 + 0.46 * thickness) \
         with boxxyerror fillcolor rgb fill_of(series_colour[s]) fillstyle solid fill_density noborder, \
     for [s = 1:series] data index block(s) \
         using (only(mono, shown($3))):2:(shown(0)):(shown($3)):($2 - 0.46 * thickness):($2 + 0.46 * thickness) \
         with boxxyerror linecolor "black" fillstyle transparent pattern hatching_of(series_colour[s]) border, \
     data index first_block:last_block using 3:2:4:5 with xerrorbars pointtype -1 linecolor "black", \
     data index first_block:last_block \
         using (only(!dense && has_times(strcol(7)) && $3 <= x_high, shown($1))):2:(caption(strcol(8), $6 > 0)) \
         with labels boxed left offset 0.5, 0 font small noenhanced, \
     data index first_block:last_block using (only($3 > x_high, x_high)):2:(strcol(8)) \
         with labels boxed right offset -0.5, 0 font small noenhanced, \
     data index first_block:last_block using (only(!has_times(strcol(7)), shown(0))):2:("× ".strcol(8)) \
         with labels left offset 0.5, 0 font small noenhanced textcolor rgb failure_ink
