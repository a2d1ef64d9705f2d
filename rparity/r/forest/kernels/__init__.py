"""The compiled part of the forest: small functions over named tuples of arrays, which Python allocates."""
