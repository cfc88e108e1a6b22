"""What a map is made for: clusters with names, batches that mix, and rows that repeat."""
