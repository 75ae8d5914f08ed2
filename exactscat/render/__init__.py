"""Text, LaTeX, HTML and plots."""
