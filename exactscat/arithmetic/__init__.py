"""Exact numbers, balls and residues."""
