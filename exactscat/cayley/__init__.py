"""Cayley graphs and the spectra of their Laplacians."""
