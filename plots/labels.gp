# The text around the plot. It is the user's, so none of it is read as markup.
from_top(pixels) = 1 - pixels / height
small = face.",11.5"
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
set label x_label at graph 0.5, screen (15. * note_lines + 18) / height center noenhanced
set label y_label at screen (is_svg ? 13 : 17) / width, graph 0.5 center rotate by 90 noenhanced

# The legend has the right margin to itself.
legend_x = 1 - (margin_right - 10) / width
has_title = legend_title ne "" && series_name[1] ne ""
if (has_title) {
    set label legend_title at screen legend_x + 6 / width, from_top(margin_top + 8) \
        noenhanced textcolor "#555555"
}
set key at screen legend_x, from_top(margin_top + 17 * has_title) left top Left reverse \
    samplen (is_svg ? 1.5 : 2.5) spacing (is_svg ? 0.88 : 1.2) maxcolumns 1 noenhanced noautotitle
