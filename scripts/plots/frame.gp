# What all plots share: the canvas, headings, axes, legend and guides.
#
# `skinlab report` (harness/report/plot.c) defines the data, and then runs the script of the plot's
# kind, which sets `height`, the margins and `sideways` before it loads this file. The SVG and
# then the PNG go to standard output.
#
#   heading, subheading, footnote
#   position_label, _least, _most, _log, and the same for value
#   series    Label[], Colour[], Marker[], Dash[]; in $points a block of: position value low high
#   ticks     Tick[], TickLabel[]; and for each, `notes` entries of Note[], under NoteHeading[]
#   guides    Guide[], FromPosition[], FromValue[], ToPosition[], ToValue[]
#
# Names are users' text: never evaluate one, or use it as a format or a tic label.

width = canvas_width(left_margin + right_margin)
ink = "#222222"
grey = "#666666"
faint(colour) = 0x60000000 + colour
across(pixels) = pixels / width
down(pixels) = 1 - 1.0 * pixels / height

set terminal svg size width, height dynamic noenhanced font "sans-serif,13" dashlength 1.6 \
    background "white"

set lmargin at screen across(left_margin)
set rmargin at screen across(width - right_margin)
set tmargin at screen down(top_margin)
set bmargin at screen down(height - bottom_margin)
set border 3 linecolor rgb grey
set tics nomirror out scale 0.5, 0 textcolor rgb ink
set style line 100 linecolor rgb "#e6e6e6" linewidth 1
set errorbars 0.6
# Or gnuplot 6 draws a white disc over each error bar.
set pointintervalbox 0

set label heading at screen across(16), down(22) font ",18" textcolor rgb ink
set label subheading at screen across(16), down(46) font ",12" textcolor rgb grey
set label footnote at screen across(16), down(height - 14) font ",11" textcolor rgb grey
set key at screen across(width - right_margin + 12), down(top_margin) left top Left reverse \
    samplen 3 spacing 1.15 maxcolumns 1 textcolor rgb ink

x_log = sideways ? value_log : position_log
y_log = sideways ? position_log : value_log
x_least = sideways ? value_least : position_least
x_most = sideways ? value_most : position_most
y_least = sideways ? position_least : value_least
y_most = sideways ? position_most : value_most

# A little room around the data. An axis that starts at zero gets none there.
room(least, most, is_log) = is_log ? (most / least) ** 0.04 * 1.03 \
                                   : most > least ? (most - least) * 0.06 : 0.5
x_room = room(x_least, x_most, x_log)
y_room = room(y_least, y_most, y_log)
x_from = x_log ? x_least / x_room : sideways && x_least >= 0 ? 0 : x_least - x_room
x_to = x_log ? x_most * x_room : x_most + x_room
y_from = y_log ? y_least / y_room : sideways || y_least < 0 ? y_least - y_room : 0
y_to = y_log ? y_most * y_room : y_most + y_room
set xrange [x_from:x_to]
set yrange [y_from:y_to]

# gnuplot labels only the powers of ten on a log axis, which leaves a short one bare.
steps(span) = span > 1e4 ? "1" : span > 12 ? "1 2 5" : span > 2.5 ? "1 1.5 2 3 4 6 8" \
            : "1 1.1 1.2 1.4 1.6 1.8 2 2.5 3 3.5 4 4.5 5 6 7 8 9"
set format "%g"
if (x_log) {
    set logscale x
    set xtics ()
    set for [power = floor(log10(x_from)):ceil(log10(x_to))] for [step in steps(x_to / x_from)] \
        xtics add (real(step) * 10.0 ** power)
}
if (y_log) {
    set logscale y
    set ytics ()
    set for [power = floor(log10(y_from)):ceil(log10(y_to))] for [step in steps(y_to / y_from)] \
        ytics add (real(step) * 10.0 ** power)
}
# Nor does it see when the numbers on a linear axis touch.
round_step(least, unit) = unit * (least <= unit ? 1 : least <= 2 * unit ? 2 \
                                : least <= 5 * unit ? 5 : 10)
if (sideways && !x_log) {
    least_step = (x_to - x_from) * 64 / (width - left_margin - right_margin)
    set xtics round_step(least_step, 10.0 ** floor(log10(least_step)))
}
set grid xtics ytics linestyle 100

set label (sideways ? value_label : position_label) at graph 0.5, screen down(height - 42) center \
    textcolor rgb ink
set label (sideways ? position_label : value_label) at screen across(22), graph 0.5 center \
    rotate by 90 textcolor rgb ink

clamp(value, least, most) = value < least ? least : value > most ? most : value
guide_x(position, value) = clamp(sideways ? value : position, x_from, x_to)
guide_y(position, value) = clamp(sideways ? position : value, y_from, y_to)
do for [i = 1:guides] {
    x0 = guide_x(FromPosition[i], FromValue[i]); y0 = guide_y(FromPosition[i], FromValue[i])
    x1 = guide_x(ToPosition[i], ToValue[i]); y1 = guide_y(ToPosition[i], ToValue[i])
    set arrow from x0, y0 to x1, y1 nohead back linecolor rgb "#808080" linewidth 1.2
    if (x0 == x1) {
        set label Guide[i] at x1, y1 center offset 0, 0.6 font ",11" textcolor rgb grey
    }
    if (x0 < x1) {
        set label Guide[i] at x1, y1 right offset -0.5, 0.5 font ",11" textcolor rgb grey
    }
    if (x0 > x1) {
        set label Guide[i] at x1, y1 left offset 1, -0.3 font ",11" textcolor rgb grey
    }
}
