"""Reading a git repository on the user's machine. No server does this for a caller."""
