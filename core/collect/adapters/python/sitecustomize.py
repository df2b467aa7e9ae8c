"""Traces the Python programs that a test starts, and then hands over to the system's own module."""

import contextlib
import importlib
import os
import sys

if os.environ.get("HOTLINE_CHILDREN"):
    # The program may be another Python, without coverage.py.
    with contextlib.suppress(ImportError, SyntaxError):
        import hotline_tracing

        hotline_tracing.trace_child_program()

if os.environ.get("HOTLINE_REQUESTS"):
    importlib.import_module("hotline_switches")

_path, _ours = sys.path[:], sys.modules.pop(__name__)
sys.path[:] = [folder for folder in _path if folder != os.path.dirname(__file__)]
try:
    importlib.import_module(__name__)
except ImportError:
    sys.modules[__name__] = _ours
finally:
    sys.path[:] = _path + [folder for folder in sys.path if folder not in _path]
