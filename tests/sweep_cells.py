"""Functions for sweeps, in a module that a worker process can import."""

import os
import time

from oddsmith import chance, d


def at_least(sides, target):
    time.sleep(0.02 * (sides == 4))  # so that cells finish out of order
    return chance(d(sides) >= target)


def dies_on_two(n):
    return os._exit(9) if n == 2 else n


def unsendable_on_two(n):
    return (lambda: n) if n == 2 else n
