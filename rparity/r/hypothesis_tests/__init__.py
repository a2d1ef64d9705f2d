"""R's `t.test`, `wilcox.test`, `chisq.test`, `fisher.test` and `ks.test`, as R 4.2 has them."""
