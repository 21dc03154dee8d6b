"""One worker process, from both ends: a new interpreter that is sent pickled calls on its stdin.

Unlike multiprocessing, it does not run the caller's script again, so a script that sweeps needs
no `if __name__ == "__main__"`.
"""

import os
import pickle
import subprocess
import sys
import traceback
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import IO, Any

import psutil

NICENESS = 5
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class Worker:
    """The parent's end. Once the process has died, `ready` and `call` raise EOFError or OSError."""

    def __init__(self) -> None:
        self._child = subprocess.Popen(
            [sys.executable, "-c", _START, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Ctrl+C is for the parent, which then stops its workers.
            process_group=0,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert self._child.stdin and self._child.stdout
        self._calls, self._answers = self._child.stdin, self._child.stdout
        self._process: psutil.Process | None = None

    def ready(self, background: bool) -> None:
        if self._process is None:
            # In a virtual environment on Windows, our child is only the launcher of the worker.
            self._process = psutil.Process(int(_receive(self._answers)))
            if background:
                low = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", None)
                with suppress(psutil.Error):
                    self._process.nice(low or self._process.nice() + NICENESS)

    def call(self, pickled: bytes) -> bytes:
        _send(self._calls, pickled)
        return _receive(self._answers)

    def usage(self) -> tuple[float, int]:
        """Processor seconds so far, and bytes of memory now."""
        with suppress(psutil.Error):
            if self._process:
                return sum(self._process.cpu_times()[:2]), self._process.memory_info().rss
        return 0, 0

    @property
    def alive(self) -> bool:
        return self._child.poll() is None

    def kill(self) -> None:
        self._child.kill()

    def close(self) -> None:
        self.kill()
        self._child.wait()
        for pipe in (self._calls, self._answers):
            with suppress(OSError):
                pipe.close()


def serve() -> None:
    asked, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # On Windows, loading a library can touch stdin, and would wait for the read below to end.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.stdout = sys.stderr
    calls: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        """However the parent ends, the worker ends with it, even in the middle of a call."""
        with suppress(EOFError, OSError):
            while True:
                calls.put(_receive(asked))
        os._exit(0)

    Thread(target=listen, daemon=True).start()
    with suppress(OSError):
        _send(answers, b"%d" % os.getpid())
        while True:
            _send(answers, _answer(calls.get()))
    os._exit(0)


def _answer(pickled: bytes) -> bytes:
    try:
        return pickle.dumps((pickle.loads(pickled)(), None))
    except Exception as error:
        error.add_note("In the worker:\n" + "".join(traceback.format_tb(error.__traceback__)))
        try:
            return pickle.dumps((None, error))
        except Exception:
            return pickle.dumps((None, RuntimeError(traceback.format_exc())))


def result_of(answer: bytes) -> Any:
    result, error = pickle.loads(answer)
    if error is not None:
        raise error
    return result


def _send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(8) + message)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes:
    size = int.from_bytes(pipe.read(8))
    message = pipe.read(size)
    if not size or len(message) < size:
        raise EOFError
    return message
