"""`python -m kbcoref` is the command line."""

from kbcoref.cli import main

if __name__ == "__main__":
    main()
