"""Files that a proposal or a council reads."""
