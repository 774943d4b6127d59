"""Keeping other processes off a file, on any file system."""

import errno
from pathlib import Path
from typing import Self

import filelock

_NO_LOCKS = (errno.ENOSYS, errno.ENOLCK, errno.ENOTSUP, errno.EOPNOTSUPP)  # as some network drives answer


class Lock:
    """The system drops it when its process ends, however it ends.

    Where the system has no locks, a file that names the process stands in, until that process is gone.
    """

    def __init__(self, path: Path, timeout: float = 0) -> None:
        # The library's own stand-in covers only ENOSYS, and prints a warning across the screen.
        self._lock: filelock.BaseFileLock = filelock.FileLock(
            path, timeout=timeout, thread_local=False, fallback_to_soft=False
        )

    def acquire(self) -> None:
        """Raises `filelock.Timeout` if another holds it, and another OSError if it cannot be made."""
        try:
            self._lock.acquire()
        except OSError as error:
            if error.errno not in _NO_LOCKS:
                raise
            path = Path(self._lock.lock_file).with_suffix(".pid.lock")
            # One try only clears away a dead holder's file, so there must be time for a second.
            self._lock = filelock.SoftFileLock(path, timeout=max(self._lock.timeout, 0.2), thread_local=False)
            self._lock.acquire()

    def release(self) -> None:
        self._lock.release(force=True)

    def __enter__(self) -> Self:
        self.acquire()
        return self

    def __exit__(self, *_: object) -> None:
        self.release()
