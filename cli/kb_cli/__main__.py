"""`python -m kb_cli`."""

from kb_cli.start import main

main()
