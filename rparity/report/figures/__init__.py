"""The figures. Each draws what results.json holds, and reads in greyscale."""
