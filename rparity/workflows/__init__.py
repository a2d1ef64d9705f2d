"""Each command's whole job."""
