# The page: output, margins and colours. Lengths are in pixels of the SVG file.

# Without -e "format = 'pdf'", the script runs itself once for each format.
if (!exists("format")) {
    do for [format in "svg png pdf"] { load name.".gp" }
    exit
}
reset
face = "Helvetica"
if (format eq "svg") {
    set terminal svg size width, height dynamic font face.",13.5" background "white"
}
if (format eq "png") {
    set terminal pngcairo size 2 * width, 2 * height font face.",13.5" \
        fontscale 1.5 linewidth 2 dashlength 1 background "white"
}
if (format eq "pdf") {
    set terminal pdfcairo size width / 96, height / 96 font face.",13.5" \
        fontscale 0.5625 linewidth 1.4
}
set output name.".".format
symbol_size = format eq "png" ? 2.0 : format eq "pdf" ? 0.66 : 0.8
set pointsize symbol_size

set datafile separator "\t"
set lmargin at screen margin_left / width
set rmargin at screen 1 - margin_right / width
set tmargin at screen 1 - margin_top / height
set bmargin at screen margin_bottom / height
set border 3 linecolor "#444444"
set tics nomirror out scale 0.5, 0 textcolor "#222222"
# gnuplot takes a line of text for half as tall again in SVG as in the other formats.
is_svg = format eq "svg"
set xtics offset 0, is_svg ? 0.3 : 0
set style line 100 linecolor "#e4e4e4" linewidth 1 dashtype solid

# The palette of Okabe and Ito, for readers who are colour-blind, with grey for its faint yellow.
array palette_of_8[8] = [0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x000000, 0x8c8c8c]
array symbols[8] = [7, 5, 9, 13, 11, 15, 6, 4]

# More series than that, and heatmaps, take their colours from viridis (van der Walt and Smith).
array viridis[5] = [0x440154, 0x3b528b, 0x21918c, 0x5ec962, 0xfde725]
channel(colour, shift) = (colour >> shift) & 255
mixed(i, part, shift) = int(channel(viridis[i], shift) * (1 - part) + channel(viridis[i + 1], shift) * part) << shift
blend(i, part) = mixed(i, part, 16) + mixed(i, part, 8) + mixed(i, part, 0)
ramp(at) = blend(int(at) + 1, at - int(at))

colour(s) = colours <= 8 ? palette_of_8[series_colour[s]] : ramp(3.7 * (series_colour[s] - 1) / (colours - 1))
faded(s, transparency) = colour(s) + (int(255 * transparency) << 24)
symbol(s) = symbols[(series_colour[s] - 1) % 8 + 1]

# The data has: 1 x, 2 y, 3 value, 4 low, 5 high, 6 fastest, 7 status, 8 caption, 9 case, 10 knee.
only(condition, number) = condition ? number : NaN
has_times(status) = status eq "ok" || status eq "unverified"
