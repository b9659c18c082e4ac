# The page: output and colours. Lengths are in pixels, each of which is zoom / 96 inches.

# Without -e "format = 'pdf'", the script runs itself once for each format.
if (!exists("format")) {
    do for [format in "svg png pdf"] { load name.".gp" }
    exit
}
reset
is_svg = format eq "svg"
if (is_svg && is_sized) {
    set terminal svg size zoom * width, zoom * height font face.",13.5" fontscale zoom \
        linewidth zoom background "white"
}
if (is_svg && !is_sized) {
    set terminal svg size width, height dynamic font face.",13.5" background "white"
}
if (format eq "png") {
    set terminal pngcairo size 2 * width, 2 * height font face.",13.5" \
        fontscale 1.5 linewidth 2 dashlength 1 background "white"
}
if (format eq "pdf") {
    set terminal pdfcairo size zoom * width / 96, zoom * height / 96 font face.",13.5" \
        fontscale 0.5625 * zoom linewidth 1.4 * zoom
}
set output exists("image") ? image : name.".".format
symbol_size = format eq "png" ? 2.0 : zoom * (format eq "pdf" ? 0.66 : 0.8)
set pointsize symbol_size
set pointintervalbox 0.001 # or an interval would blank out a disc at its value; 0 means 1
small = face.(one_size ? ",13.5" : ",11.5")

set datafile separator "\t"
set style textbox opaque noborder margins 0.3, 0.3
set border 3 linecolor "#444444"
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

# Without colours, lines differ in their dashes and symbols, and bars in their grey and hatching.
array greys[4] = [0xd9d9d9, 0x808080, 0xffffff, 0xaaaaaa]

# These take a colour's number.
hue(c) = colours <= 8 ? palette_of_8[c] : ramp(3.7 * (c - 1) / (colours - 1))
ink_of(c) = mono ? (c % 2 ? 0x000000 : 0x666666) : hue(c)
fill_of(c) = mono ? greys[(c - 1) % 4 + 1] : hue(c)
hatching_of(c) = !mono || c <= 4 ? 0 : c <= 8 ? 4 : c <= 12 ? 5 : 1
symbol_of(c) = symbols[(c - 1) % 8 + 1]
dashes_of(c, stroke) = stroke eq "published" ? 2 : stroke eq "level" ? 4 : \
    mono || stroke eq "roof" ? (c - 1) % 5 + 1 : 1
# A published line has the hollow form of its measured line's symbol.
shape_of(c, stroke) = stroke eq "published" ? symbol_of(c) & ~1 : stroke eq "measured" ? symbol_of(c) : -1
fill_density = mono ? 1 : 0.85
failure_ink = mono ? 0x000000 : 0xa32f00

# These take a series' number.
colour(s) = ink_of(series_colour[s])
faded(s, transparency) = colour(s) + (int(255 * transparency) << 24)
symbol(s) = symbol_of(series_colour[s])
block(s) = first_block + s - 1

# The data has: 1 x, 2 y, 3 value, 4 low, 5 high, 6 fastest, 7 status, 8 caption, 9 case, 10 knee (1) or change (2, 3).
only(condition, number) = condition ? number : NaN
has_times(status) = status eq "ok" || status eq "unverified"
within(number, low, high) = number < low ? low : number > high ? high : number
