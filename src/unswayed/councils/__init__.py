"""Members answer alone and rank each other blind, code tallies, and a chair writes."""
