"""Convolution with class functions, in floats, balls and exact numbers."""
