"""Character tables, their proofs, and class functions."""
