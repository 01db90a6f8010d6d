# A case over a project's commits. The first series is a line in the band of its intervals, and the
# others mark commits on it. frame.gp describes the data.

load "measure.gp"
sideways = 0
left_margin = 100
bottom_margin = bottom_margin + 0.55 * widest_tick
height = top_margin + larger(400, legend_height) + bottom_margin
load "frame.gp"

set xtics ()
set for [i = 1:ticks] xtics add ("" Tick[i])
set for [i = 1:ticks] label TickLabel[i] at Tick[i], graph 0 right rotate by 35 offset 0, -0.9 \
    textcolor rgb ink
set format y "%+g"
set xzeroaxis linetype 1 linecolor rgb grey

plot $points index 0 using 1:3:4 with filledcurves fillcolor rgb Colour[1] \
         fillstyle transparent solid 0.25 noborder notitle, \
     $points index 0 using 1:2 with linespoints linecolor rgb Colour[1] linewidth 1.5 \
         pointtype Marker[1] pointsize 0.3 title Label[1], \
     for [i = 2:series] $points index i - 1 using 1:2 with points linecolor rgb Colour[i] \
         linewidth 1.5 pointtype Marker[i] pointsize 1.1 title Label[i]
load "png.gp"
