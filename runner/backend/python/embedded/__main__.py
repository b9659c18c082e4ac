"""Imports an array library once, and then forks a worker for each request of the supervisor.

The other end is supervisor/interpreter.c. A worker is the C library beside this file.
"""

from __future__ import annotations

import array
import contextlib
import ctypes
import fcntl
import gc
import importlib
import mmap
import os
import signal
import socket
import struct
import sys

import ksweep_requests
import ksweep_triton

CHANNEL = 3
# Where a worker wants what a request brings: its output, channel, heartbeat and lifeline.
DESCRIPTORS = (1, 3, 4, 5)
PADDING: list[object] = []


def send_number(channel: socket.socket, number: int) -> None:
    channel.sendall(struct.pack("i", number))


def shift_addresses() -> None:
    """Forked workers share one layout of memory, so its luck would be the same in each restart."""
    pages, lines = os.urandom(2)
    PADDING.extend([mmap.mmap(-1, (1 + pages) * mmap.PAGESIZE), bytearray(512 + 64 * lines)])


def become_worker(library: ctypes.CDLL, descriptors: list[int], environment: bytes) -> None:
    """It stays in this process group until the supervisor knows of it, so it cannot get lost."""
    moved = [fcntl.fcntl(each, fcntl.F_DUPFD, max(DESCRIPTORS) + 1) for each in descriptors]
    for each in descriptors:
        os.close(each)
    for each, place in zip(moved, DESCRIPTORS, strict=False):
        os.dup2(each, place)
        os.close(each)
    os.dup2(1, 2)
    for setting in filter(None, environment.split(b"\0")):
        name, _, value = setting.partition(b"=")
        os.environb[name] = value
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    shift_addresses()
    library.ksweep_worker_host(ksweep_requests.answer)
    library.ksweep_worker_serve()


def fork_worker(library: ctypes.CDLL, descriptors: list[int], environment: bytes) -> int:
    """Forks twice, so that the supervisor adopts the worker. Returns its id, or else 0."""
    shared = mmap.mmap(-1, struct.calcsize("i"))
    with contextlib.suppress(OSError):
        parent = os.fork()
        if parent == 0:
            try:
                worker = os.fork()
                if worker == 0:
                    become_worker(library, descriptors, environment)
                struct.pack_into("i", shared, 0, worker)
            finally:
                os._exit(0)
        os.waitpid(parent, 0)
    return int(struct.unpack_from("i", shared)[0])


def main() -> None:
    # A PyDLL keeps the interpreter's lock, so no thread of a function runs between two calls.
    library = ctypes.PyDLL(os.path.join(sys.path.pop(0), "worker.so"), ctypes.RTLD_GLOBAL)
    with contextlib.suppress(Exception):  # the function that needs it will report this
        arrays = importlib.import_module(sys.argv.pop())
        if arrays.__name__ == "torch":
            ksweep_triton.preload()
    gc.freeze()  # or a collection during a sample would go through the whole library
    channel = socket.socket(fileno=CHANNEL)
    send_number(channel, os.getpid())
    while True:
        descriptors = array.array("i")
        room = socket.CMSG_SPACE(len(DESCRIPTORS) * descriptors.itemsize)
        environment, extras, _, _ = channel.recvmsg(1 << 16, room)
        if not extras:
            os._exit(0)
        descriptors.frombytes(extras[0][2])
        send_number(channel, fork_worker(library, list(descriptors), environment))
        for each in descriptors:
            os.close(each)


main()
