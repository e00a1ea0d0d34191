"""Links the executor to a submitter, which runs in a driver's process or on the calling program's own Ray."""

import contextlib
import os
import pickle
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
from abc import ABC, abstractmethod
from pathlib import Path
from typing import IO

from mijnlieff.base.errors import MijnlieffError
from mijnlieff.base.wording import printable

from .address import check_reachable, parse_address
from .environment import environment_for, lack_of_space, make_scratch
from .messages import Event, Request
from .submitter import serve
from .supervisor import end_session

JOIN_SECONDS = 12
START_SECONDS = 120
_CLOSE_SECONDS = 3
_SUPERVISOR = f"from {__package__}.supervisor import main; main()"


class Link(ABC):
    """A queue of requests, which None ends, and a queue of events."""

    is_private = False  # A private Ray is started for this job alone.
    patience: float = START_SECONDS  # The first event may take this many seconds.

    def __init__(self) -> None:
        self.requests: queue.SimpleQueue[Request | None] = queue.SimpleQueue()
        self.events: queue.SimpleQueue[Event] = queue.SimpleQueue()

    @abstractmethod
    def open(self) -> None: ...

    def close(self) -> None:
        self.requests.put(None)

    def too_slow(self) -> MijnlieffError:
        return MijnlieffError(f"Ray did not answer within {self.patience} s")

    def check_head(self) -> None:  # noqa: B027
        """Raise an error if the cluster's head is known to be gone."""


class BorrowedRay(Link):
    """Runs the submitter on a thread, since a call into Ray can block for minutes and ignore Ctrl-C."""

    _thread: threading.Thread | None = None

    def open(self) -> None:
        requests = iter(self.requests.get, None)
        self._thread = threading.Thread(target=serve, args=(requests, self.events.put), daemon=True)
        self._thread.start()

    def close(self) -> None:
        super().close()
        if self._thread:
            self._thread.join(_CLOSE_SECONDS)  # Its tasks must stop before the program goes on.


class DriverProcess(Link):
    """Runs the code that submits tasks to Ray in another process.

    `address` is HOST:PORT, `auto` for the cluster that this machine is in, or None for a private Ray with `cores`.
    """

    def __init__(self, address: str | None, cores: int | None) -> None:
        super().__init__()
        if address not in (None, "auto"):
            parse_address(address)
        self.is_private = address is None
        self.patience = JOIN_SECONDS if address else START_SECONDS
        self._address = address
        self._cores = cores
        self._scratch: Path | None = None
        self._supervisor: subprocess.Popen[bytes] | None = None

    def open(self) -> None:
        self._scratch = make_scratch()
        environment = environment_for(self._address, self._scratch)
        arguments = os.getpid(), self._scratch, self._address or "", self._cores or ""
        log = tempfile.TemporaryFile(dir=self._scratch.parent)  # noqa: SIM115  (`_receive` closes it)
        self._supervisor = subprocess.Popen(
            [sys.executable, "-P", "-c", _SUPERVISOR, *map(str, arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            cwd=self._scratch,  # Ray's workers import from the driver's folder.
            env=environment,
            start_new_session=True,  # The terminal's signals miss it, and the session identifies its processes.
        )
        threading.Thread(target=self._send, args=(self._supervisor.stdin,), daemon=True).start()
        threading.Thread(target=self._receive, args=(self._supervisor.stdout, log), daemon=True).start()

    def close(self) -> None:
        """End the driver and any private Ray. If this call is interrupted, the supervisor finishes the work."""
        super().close()
        if self._supervisor:
            self._supervisor.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._supervisor.wait(_CLOSE_SECONDS)
            if self._supervisor.returncode != 0:  # It was killed, or had not begun to watch.
                end_session(self._supervisor.pid)
                self._supervisor.wait()
        if self._scratch:
            shutil.rmtree(self._scratch, ignore_errors=True)

    def too_slow(self) -> MijnlieffError:
        if self.is_private:
            return self._explained(f"Ray did not start within {self.patience} s")
        return MijnlieffError(
            f"can't join Ray at {self._address} within {self.patience} s. Is that the head's own port, and has this "
            f"machine joined the cluster with `ray start --address {self._address}`?"
        )

    def check_head(self) -> None:
        try:
            if self._address not in (None, "auto"):
                check_reachable(self._address)
        except MijnlieffError as error:
            raise MijnlieffError(f"lost the cluster: {error}") from None

    def _send(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:
            for request in iter(self.requests.get, None):
                pickle.dump(request, pipe)
                pipe.flush()

    def _receive(self, pipe: IO[bytes], log: IO[bytes]) -> None:
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError), pipe:
            while True:
                event = pickle.load(pipe)
                self.events.put(self._explained(str(event)) if isinstance(event, MijnlieffError) else event)
        with log:
            log.seek(0)
            last_line = printable(log.read().decode(errors="replace").strip().rpartition("\n")[2][:300])
        ended = "Ray ended unexpectedly" if self.is_private else "lost the cluster: Ray's driver ended"
        self.events.put(self._explained(f"{ended} ({last_line})" if last_line else ended))

    def _explained(self, failure: str) -> MijnlieffError:
        """Return the failure as an error that says if the disk is full, which Ray's own errors never do."""
        full = self._scratch and lack_of_space(self._scratch.parent)
        return MijnlieffError(f"{failure}; {full}" if full else failure)
