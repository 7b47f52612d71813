"""Files as text, and how alike two texts are."""
