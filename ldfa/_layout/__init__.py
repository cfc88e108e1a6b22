"""The last stage: coordinates from the alignment or the attraction, and a place for new rows."""
