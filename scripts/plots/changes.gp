# A row for each case of a comparison: its change, with the interval. frame.gp describes the data.

load "measure.gp"
sideways = 1
left_margin = 28 + widest_tick
height = top_margin + larger(26 * ticks, legend_height) + bottom_margin
load "frame.gp"
load "rows.gp"

plot for [i = 1:series] $points index i - 1 using 2:1:3:4 with xerrorbars linecolor rgb Colour[i] \
         linewidth 1.5 pointtype Marker[i] pointsize 0.7 title Label[i]
load "png.gp"
