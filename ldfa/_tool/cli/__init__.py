"""The `ldfa` command."""
