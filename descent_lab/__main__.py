"""`python -m descent_lab` is the `descent-lab` command."""

from descent_lab.cli import main

raise SystemExit(main())
