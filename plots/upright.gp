# Vertical bars with their intervals, and with their values if there is room. A case without times
# has its status in place of a bar. Column 2 is where the caption goes.
set grid ytics back linestyle 100
set xtics scale 0
set errorbars (dense ? 0.4 : 0.8) * symbol_size
if (marks_one && y_low < 1 && y_high > 1) {
    set arrow from graph 0, first 1 to graph 1, first 1 nohead back dashtype 2 linecolor "#444444"
}
shown(number) = within(number, y_low, y_high)
is_captioned(status, value) = !dense && has_times(status) && value <= y_high

plot for [s = 1:series] data index block(s) \
         using 1:(shown($3)):($1 - 0.46 * thickness):($1 + 0.46 * thickness):(shown(0)):(shown($3)) \
         with boxxyerror fillcolor rgb fill_of(series_colour[s]) fillstyle solid fill_density noborder, \
     for [s = 1:series] data index block(s) \
         using 1:(only(mono, shown($3))):($1 - 0.46 * thickness):($1 + 0.46 * thickness):(shown(0)):(shown($3)) \
         with boxxyerror linecolor "black" fillstyle transparent pattern hatching_of(series_colour[s]) border, \
     data index first_block:last_block using 1:3:4:5 with yerrorbars pointtype -1 linecolor "black", \
     data index first_block:last_block \
         using 1:(only(!turns_captions && is_captioned(strcol(7), $3), shown($2))):(strcol(8)) \
         with labels boxed center offset 0, 0.7 font small noenhanced, \
     data index first_block:last_block \
         using 1:(only(turns_captions && is_captioned(strcol(7), $3), shown($2))):(strcol(8)) \
         with labels boxed left rotate by 90 offset 0, 0.2 font small noenhanced, \
     data index first_block:last_block using 1:(only($3 > y_high, y_high)):(strcol(8)) \
         with labels boxed right rotate by 90 offset 0, -0.2 font small noenhanced, \
     data index first_block:last_block using 1:(only(!has_times(strcol(7)), shown(0))):("× ".strcol(8)) \
         with labels left rotate by 90 offset 0, 0.2 font small noenhanced textcolor rgb failure_ink
