"""The kernels that only a regression forest needs."""
