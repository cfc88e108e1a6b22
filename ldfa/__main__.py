from ldfa._tool.cli.main import main

raise SystemExit(main())
