"""Keeping other processes off a file, on any file system."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

import filelock

_NO_LOCKS = (errno.ENOSYS, errno.ENOLCK, errno.ENOTSUP, errno.EOPNOTSUPP)  # as some network drives answer
LEASE_SECONDS = 5.0


class Lock:
    """A lock on a file, which the system releases when its process ends, however it ends.

    Where the system has no locks, a file that names the process stands in, until that process is gone.
    Another machine cannot tell when it is. So the holder of a `leased` lock keeps renewing that file, and
    anyone who finds it there waits a few seconds, and takes over if it was not renewed.
    """

    def __init__(self, path: Path, timeout: float = 0, *, leased: bool = False) -> None:
        self._path, self._leased = path, leased
        self._stand_in = path.with_suffix(".lease.lock" if leased else ".pid.lock")
        # The library's own stand-in covers only ENOSYS, and prints a warning across the screen.
        self._lock: filelock.BaseFileLock = filelock.FileLock(
            path, timeout=timeout, thread_local=False, fallback_to_soft=False
        )

    def acquire(self, timeout: float | None = None) -> None:
        """Take the lock. Raises `filelock.Timeout` if it is held, and OSError if it cannot be made."""
        try:
            self._lock.acquire(timeout)
        except OSError as error:
            if error.errno not in _NO_LOCKS:
                raise
            # The first attempt only removes a dead holder's file, so leave time for a second attempt.
            usual = max(self._lock.timeout, 0.2)
            self._lock = (
                filelock.SoftFileLease(
                    self._stand_in,
                    lease_duration=LEASE_SECONDS,
                    timeout=usual + 1.2 * LEASE_SECONDS,
                    thread_local=False,
                )
                if self._leased
                else filelock.SoftFileLock(self._stand_in, timeout=usual, thread_local=False)
            )
            self._lock.acquire(timeout)

    def delete(self) -> None:
        """Delete the lock's files, whoever holds it. Windows keeps them until their holder lets go."""
        for path in (self._path, self._stand_in):
            with suppress(OSError):
                path.unlink()

    def release(self) -> None:
        """Release the lock, if it is held."""
        self._lock.release(force=True)

    def __enter__(self) -> Self:
        self.acquire()
        return self

    def __exit__(self, *_: object) -> None:
        self.release()


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    """Keep other runs from writing a file meanwhile, or raise `TimeoutError` if one is.

    The lock leaves no file behind. Where it cannot be made, nor can the file, and writing that says so.
    """
    real = Path(os.path.realpath(path))  # so that a link and its target share one lock
    lock, held = Lock(real.parent / f".{real.name}.writing.lock", leased=True), False
    try:
        if real.parent.is_dir():  # or the library would make the folder
            lock.acquire()
            held = True
    except filelock.Timeout:
        raise
    except OSError:
        pass
    try:
        yield
    finally:
        if held:
            lock.delete()  # the library never accepts a lock on a file that has been removed
            lock.release()
