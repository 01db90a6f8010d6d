# The same plot again as a PNG, at twice the size for dense screens. Cairo counts a font in points
# where SVG counts pixels, hence 1.5.

set terminal pngcairo size 2 * width, 2 * height noenhanced font "sans-serif,13" \
    fontscale 1.5 linewidth 2 pointscale 2.7  background "white"
replot
