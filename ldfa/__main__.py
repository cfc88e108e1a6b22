from ldfa._tool.cli.main import run

raise SystemExit(run())
