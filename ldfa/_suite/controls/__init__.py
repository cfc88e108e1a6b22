"""The audit's controls, and FastLDFA's rivals from other packages.

Users' configs name these paths. An edit to one file reruns only that file's estimators. The
rivals of the paper's figures are in `paper_rivals/`.
"""
