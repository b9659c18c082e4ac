# One plot's margins, ticks and labels. Its frame is the room around it for those.
set lmargin at screen margin_left / width
set rmargin at screen 1 - margin_right / width
set tmargin at screen 1 - margin_top / height
set bmargin at screen margin_bottom / height
set tics nomirror out norotate scale 0.5, 0 textcolor "#222222"
# gnuplot takes a line of text for half as tall again in SVG as in the other formats.
set xtics center offset 0, is_svg ? 0.4 : 0.1
set label panel_title at graph 0.5, screen from_top(margin_top - 11) center noenhanced
set label x_label at graph 0.5, screen (margin_bottom - frame_bottom + 11) / height center noenhanced
set label y_label at screen (margin_left - frame_left + (is_svg ? 8 : 11)) / width, graph 0.5 \
    center rotate by 90 noenhanced
last_block = block(series)
