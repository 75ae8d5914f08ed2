"""Sound: files, wavelet families, and multi-family scattering on the circle."""
