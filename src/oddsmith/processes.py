"""Worker processes that never outlive their parent."""

import multiprocessing
import os
import signal
import threading

CONTEXT = multiprocessing.get_context("spawn")  # forking is unsafe once there are threads, and absent on Windows


def become_worker() -> None:
    """The first thing that a worker does."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # workers already fill the cores

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()
