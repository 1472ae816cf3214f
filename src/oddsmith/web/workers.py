"""Warm worker processes, each with limits on time and memory. One that overruns or dies is replaced."""

import asyncio
import contextlib
import sys
import traceback
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from oddsmith import budget, processes
from oddsmith.errors import OddsmithError
from oddsmith.web.questions import QUESTIONS, Reply, answer, refusal

_STEPS_PER_SECOND = 10_000_000
_LIBRARY_BYTES = 2 << 30  # address space that numpy, scipy and FLINT map, beyond a job's own
_RETIRE_ABOVE_BYTES = 400 << 20  # a worker that has grown this large makes way for a fresh one
_MOST_WAITING = 200
_LOOK_EVERY = 0.25
_STARTING_SECONDS = 120
_WARMED_BY = ("dice", "anydice", "craps", "risk", "fair")


class Allowance(NamedTuple):
    seconds: float = 30
    memory: int = 1 << 30


def _peak_bytes() -> int:
    if sys.platform == "win32":
        return 0
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def _work(connection: Any, allowance: Allowance) -> None:
    processes.become_worker()
    if sys.platform == "linux":  # behind the budget, in case some job outruns its estimate
        import resource

        with contextlib.suppress(ValueError):  # the server was started under a lower limit still
            resource.setrlimit(resource.RLIMIT_AS, (allowance.memory + _LIBRARY_BYTES,) * 2)
    import oddsmith.craps.night.vectors  # noqa: F401 (loads scipy before any request waits for it)

    for question in _WARMED_BY:
        answer(question, b"{}")
    warm_bytes = _peak_bytes()
    with (
        budget.limits(allowance.memory, max(1, int(allowance.seconds * _STEPS_PER_SECOND))),
        contextlib.suppress(EOFError, OSError),
    ):
        connection.send(None)
        while True:
            request, spent = connection.recv(), False
            try:
                reply = answer(*request)
            except MemoryError:
                reply, spent = (
                    refusal(422, "That needed more memory than the page allows. Try something smaller."),
                    True,
                )
            except Exception:
                traceback.print_exc()
                reply = refusal(500, "Oddsmith met a fault of its own. The terminal that runs it has the details.")
            connection.send((reply, spent or _peak_bytes() - warm_bytes > _RETIRE_ABOVE_BYTES))


class _Worker:
    def __init__(self, allowance: Allowance) -> None:
        self.connection, theirs = processes.CONTEXT.Pipe()
        self.process = processes.CONTEXT.Process(target=_work, args=(theirs, allowance), daemon=True)
        self.process.start()
        theirs.close()

    def ask(self, request: tuple[str, bytes]) -> tuple[Reply, bool]:
        """The reply, and whether the worker should now retire. Killing the process ends the wait."""
        self.connection.send(request)
        reply: tuple[Reply, bool] = self.connection.recv()
        return reply

    def end(self) -> None:
        self.process.kill()
        self.process.join()
        self.connection.close()


class Workers:
    def __init__(self, count: int, allowance: Allowance) -> None:
        self._count, self._allowance = count, allowance
        self._idle: asyncio.LifoQueue[_Worker] = asyncio.LifoQueue()
        self._all: set[_Worker] = set()
        self._threads = ThreadPoolExecutor(2 * count + 2)
        self._replacing: set[asyncio.Task[None]] = set()
        self._waiting = 0

    def _in_thread(self, function: Callable[..., Any], *arguments: Any) -> "asyncio.Future[Any]":
        return asyncio.get_running_loop().run_in_executor(self._threads, function, *arguments)

    async def start(self) -> None:
        try:
            await asyncio.gather(*(self._hire() for _ in range(self._count)))
        except (EOFError, OSError):
            raise OddsmithError("the worker processes did not start") from None

    def stop(self) -> None:
        for task in self._replacing:
            task.cancel()
        for worker in self._all:
            worker.process.kill()
        self._threads.shutdown(wait=False)

    async def _hire(self) -> None:
        self._all.add(worker := _Worker(self._allowance))
        try:
            await asyncio.wait_for(self._in_thread(worker.connection.recv), _STARTING_SECONDS)
        except (EOFError, OSError):
            await self._dismiss(worker)
            raise
        self._idle.put_nowait(worker)

    async def _dismiss(self, worker: _Worker, asked: "asyncio.Future[Any] | None" = None) -> None:
        worker.process.kill()
        if asked:  # its thread must let go of the pipe before that is closed
            await asyncio.gather(asked, return_exceptions=True)
        await self._in_thread(worker.end)
        self._all.discard(worker)

    def _replace(self, worker: _Worker, asked: "asyncio.Future[Any] | None" = None) -> None:
        async def replace() -> None:
            await self._dismiss(worker, asked)
            while True:
                with contextlib.suppress(EOFError, OSError):
                    return await self._hire()
                await asyncio.sleep(1)

        self._replacing.add(task := asyncio.create_task(replace()))
        task.add_done_callback(self._replacing.discard)

    async def _free_worker(self) -> _Worker:
        self._waiting += 1
        try:
            while not (worker := await self._idle.get()).process.is_alive():
                self._replace(worker)
            return worker
        finally:
            self._waiting -= 1

    async def ask(self, question: str, body: bytes, is_abandoned: Callable[[], Awaitable[bool]]) -> Reply:
        """A long job that nobody waits for any more is stopped, so that typing ahead cannot tie up every worker."""
        assert question in QUESTIONS
        if self._waiting >= _MOST_WAITING:
            return refusal(503, "Oddsmith is busy with other questions. Try again in a moment.")
        worker = await self._free_worker()
        asked, keeps_worker = None, False
        try:
            if keeps_worker := await is_abandoned():
                return refusal(499, "The question was withdrawn.")
            clock = asyncio.get_running_loop().time
            asked, started = self._in_thread(worker.ask, (question, body)), clock()
            while not (await asyncio.wait([asked], timeout=_LOOK_EVERY))[0]:
                if clock() - started >= self._allowance.seconds:
                    limit = f"{self._allowance.seconds:g} seconds"
                    return refusal(422, f"That took more than the page's limit of {limit}. Try something smaller.")
                # A job of under a second is left to finish, as starting a worker would take longer.
                if clock() - started >= 1 and await is_abandoned():
                    return refusal(499, "The question was withdrawn.")
            reply, retires = asked.result()
            keeps_worker = not retires
            return Reply(*reply)
        except (EOFError, OSError):
            return refusal(500, "The worker stopped before it had an answer, perhaps for want of memory.")
        finally:
            self._idle.put_nowait(worker) if keeps_worker else self._replace(worker, asked)
