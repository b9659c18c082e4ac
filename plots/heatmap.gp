# A cell for each x and y. A case without times is grey and crossed; an empty cell is no case.
set palette defined (0 "#440154", 1 "#3b528b", 2 "#21918c", 3 "#5ec962", 4 "#fde725")
if (mono) { set palette defined (0 "#202020", 1 "#f8f8f8") }
set colorbox user origin screen 1 - (margin_right - 14) / width, margin_bottom / height \
    size screen 14 / width, 1 - (margin_top + margin_bottom) / height noborder
set label cb_label at screen 1 - (margin_right - frame_right + 14) / width, graph 0.5 \
    center rotate by 90 noenhanced
shade(value) = cb_is_log ? log(value / cb_low) / log(cb_high / cb_low) : (value - cb_low) / (cb_high - cb_low)
ink(value) = shade(value) < 0.55 ? 0xffffff : 0x000000
failed(status) = !has_times(status)
cross_size = symbol_size * (dense ? 0.45 : 1)

plot data index first_block:last_block using 1:(only($3 == $3, $2)):(0.5):(0.5):3 \
         with boxxyerror linecolor palette fillstyle solid border, \
     data index first_block:last_block using 1:(only(failed(strcol(7)), $2)):(0.5):(0.5) \
         with boxxyerror linecolor "#e4e4e4" fillstyle solid border, \
     data index first_block:last_block using 1:(only(failed(strcol(7)), $2)) \
         with points pointtype 2 pointsize cross_size linecolor "#666666", \
     data index first_block:last_block using 1:(only(!dense && $3 == $3, $2)):(strcol(8)):(ink($3)) \
         with labels font small textcolor rgb variable noenhanced, \
     data index first_block:last_block using 1:(only($6 > 0, $2)):(0.5):(0.5) \
         with boxxyerror linewidth 4.5 linecolor "white" fillstyle empty, \
     data index first_block:last_block using 1:(only($6 > 0, $2)):(0.5):(0.5) \
         with boxxyerror linewidth 2.2 linecolor rgb (mono ? 0x000000 : 0xd55e00) fillstyle empty
