"""The reproduction: everything that the workflow does, as functions that can be tested."""

import gc

# Every job imports the scientific libraries anew. They, Matplotlib and Numba make millions of
# objects, and Python's usual threshold would have them scanned again and again.
gc.set_threshold(100_000)
