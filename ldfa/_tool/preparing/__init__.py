"""From what was read to what is fitted: missing values, scales, batches, blank rows and labels."""
