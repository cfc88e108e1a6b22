"""What a map says of its data: clusters and their names, the verdict, votes and duplicates."""
