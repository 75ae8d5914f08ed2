"""The scattering cascade and the arithmetics that it runs in."""
