"""Runs a command as a well-behaved process: short errors, a prompt Ctrl-C and quiet pipes."""

import io
import os
import signal
import sys
from collections.abc import Sequence

from oddsmith.errors import OddsmithError, printable, quote

BAD_INPUT = 2


def main() -> None:
    # Python's own handler would wait for a long FLINT call to return.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    try:
        status = run(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails again
        status = 0
    except OSError as error:
        status = _refuse(f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}")
    sys.exit(status)


def run(arguments: Sequence[str]) -> int:
    """Run one command and return its exit status."""
    from cyclopts import CycloptsError, UnusedCliTokensError

    from oddsmith.cli.app import app

    try:
        app(list(arguments), print_error=False, exit_on_error=False, result_action="return_value")
    except UnusedCliTokensError as error:
        extra = quote(" ".join(error.unused_tokens or ()))
        return _refuse(f"did not expect {extra}: a value needs its option before it, and quotes if it has spaces")
    except (OddsmithError, CycloptsError) as error:
        return _refuse(str(error))
    except MemoryError:
        return _refuse("the machine ran out of memory. A lower --max-memory refuses such a job before it starts")
    return 0


def _refuse(message: str) -> int:
    print("oddsmith:", "\n".join(map(printable, message.split("\n"))), file=sys.stderr)
    return BAD_INPUT
