"""The kernel behind one tab of the dashboard. Its `kernel.json` has it imported first of all."""

import logging
import os
import sys

from ipykernel.ipkernel import IPythonKernel

MOST_THREADS = 4

# Each thread has buffers of its own, so a viewer would cost more on a larger server.
os.environ.setdefault("POLARS_MAX_THREADS", str(min(os.cpu_count() or 1, MOST_THREADS)))
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Polars's allocator would hold on to the 50 MB that it took to read one game of a large run.
os.environ.setdefault("_RJEM_MALLOC_CONF", "muzzy_decay_ms:0")
# No viewer can use the debugger, which would cost each of them 8 MB.
sys.modules.setdefault("debugpy", None)  # type: ignore[arg-type]
# They warn of each message that reaches a widget just after it was closed.
for name in ("Comm", "ipykernel.comm"):
    logging.getLogger(name).setLevel(logging.ERROR)

ViewerKernel = IPythonKernel
