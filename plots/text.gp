# The heading, the notes and the legend. Their text is the user's, so none of it is read as markup.
from_top(pixels) = 1 - pixels / height
do for [i = 1:heading_lines] {
    set label heading[i] at screen 12 / width, from_top(20. * i - 3) noenhanced font face.",16"
}
do for [i = 1:subheading_lines] {
    set label subheading[i] at screen 12 / width, from_top(20. * heading_lines + 15 * i) \
        noenhanced font small textcolor "#555555"
}
do for [i = 1:note_lines] {
    set label note[i] at screen 12 / width, (15. * (note_lines - i) + 13) / height \
        noenhanced font small textcolor "#555555"
}

# A template draws lines of its own, so it gets gnuplot's key in place of the legend.
unset key
if (has_key && entries) {
    set key at screen legend_left / width, from_top(legend_top) left top Left reverse \
        samplen (is_svg ? 1.5 : 2.5) spacing (is_svg ? 0.88 : 1.2) noenhanced noautotitle
}
do for [i = 1:has_key ? 0 : entries] {
    at_x = (legend_left + entry_x[i]) / width; at_y = from_top(legend_top + entry_y[i])
    sample = entry_sample[i]; c = entry_colour[i]
    indent = sample eq "title" ? 0 : sample eq "box" ? 18 : 32
    set label entry_name[i] at screen at_x + indent / width, at_y noenhanced \
        textcolor rgb (sample eq "title" ? 0x555555 : 0x000000)
    if (sample eq "box") {
        set object rectangle at screen at_x + 7 / width, at_y size screen 12 / width, 10 / height \
            noclip fillcolor rgb fill_of(c) fillstyle solid fill_density noborder
        if (mono) {
            set object rectangle at screen at_x + 7 / width, at_y size screen 12 / width, 10 / height \
                noclip fillcolor "black" fillstyle transparent pattern hatching_of(c) border linecolor "black"
        }
    }
    if (strstrt("measured published level roof", sample)) {
        set arrow from screen at_x, at_y to screen at_x + 28 / width, at_y nohead linewidth 1.6 \
            dashtype dashes_of(c, sample) linecolor rgb (sample eq "roof" ? 0x444444 : ink_of(c))
    }
    shape = sample eq "ring" ? 6 : shape_of(c, sample eq "point" ? "measured" : sample)
    if (shape > 0) {
        set label "" at screen at_x + 14 / width, at_y point pointtype shape \
            pointsize symbol_size * (sample eq "ring" ? 1.8 : 0.8) \
            linecolor rgb (sample eq "ring" ? 0x000000 : ink_of(c))
    }
}
