"""What a map says of its data: one partition, the verdict, votes, duplicates and outliers."""
