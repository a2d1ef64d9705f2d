"""R's serialization, as the manual R Internals (section 1.8) describes it and `saveRDS(ascii = TRUE)` shows it."""
