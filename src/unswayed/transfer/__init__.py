"""Results on their way out: as reports to read, or as a whole organisation."""
