"""Character tables by formula, for the families that have one."""
