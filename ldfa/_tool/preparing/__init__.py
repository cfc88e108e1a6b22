"""From what was read to what is fitted: gaps, scales, batches, blank rows and labels."""
