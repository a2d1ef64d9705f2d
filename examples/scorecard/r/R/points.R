# 600 points at odds of 50 to 1, and 20 more for each doubling.
to_points <- function(pd) round(600 + 20 * log2((1 - pd) / pd / 50))
