"""Filter banks, given by their multipliers on the irreducible characters."""
