"""Penalised regressions that R fitted. They predict; fitting them is not ported."""
