"""The released path of `kbcoref.cache_build.dump_file`."""

import sys
from importlib import import_module

sys.modules[__name__] = import_module("kbcoref.cache_build.dump_file")
