"""Run `kbcoref cache build`, with the same options: python scripts/build_cache.py --starter"""

import sys

from kbcoref.cli import main

if __name__ == "__main__":
    main(["cache", "build", *sys.argv[1:]])
