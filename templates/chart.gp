# The look of every chart. chart.css knows the two greys, and replaces them with the theme's.
set encoding utf8
set terminal svg size {{width}},{{height}} font "sans-serif,13" noenhanced {{ends}}
muted = "#667085"
faint = "#dfe2e7"
# Okabe and Ito's colours for colour-blind readers, adjusted to show on a dark page too, and four more.
set linetype 1 lc rgb "#2b83c6" lw 2 pt 7
set linetype 2 lc rgb "#e69500" lw 2 pt 5
set linetype 3 lc rgb "#009e73" lw 2 pt 9
set linetype 4 lc rgb "#cc79a7" lw 2 pt 13
set linetype 5 lc rgb "#56b4e9" lw 2 pt 11
set linetype 6 lc rgb "#d55e00" lw 2 pt 15
set linetype 7 lc rgb "#8f8f8f" lw 2 pt 6
set linetype 8 lc rgb "#b8ae1f" lw 2 pt 4
set linetype 9 lc rgb "#8a6fdf" lw 2 pt 8
set linetype 10 lc rgb "#9c6b3c" lw 2 pt 12
set linetype 11 lc rgb "#7fcdbb" lw 2 pt 10
set linetype 12 lc rgb "#b5367a" lw 2 pt 14
set linetype cycle 12
set border 1 back lc rgb muted lw 1
set tics nomirror out scale 0 textcolor rgb muted
set grid ytics back lt 1 lc rgb faint lw 1
set key above left Left reverse samplen 1.5 noautotitle
set style fill solid 0.85 noborder
set boxwidth 0.7 relative
set pointsize 0.7
set errorbars 0.8
# Error bars blank a disc of this size under their point, and 0 would mean 1.
set pointintervalbox 0.01
