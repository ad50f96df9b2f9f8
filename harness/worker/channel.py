"""Messages between a Worker and its child. An array crosses as it lies, outside the pickle."""

import os
import pickle
from collections.abc import Iterator
from multiprocessing.connection import Connection
from typing import Any

import numpy as np

_LEAST_BYTES = 1 << 16
"""A smaller array is not worth system calls of its own."""


def send(connection: Connection, message: object) -> None:
    apart: list[memoryview] = []

    def stays_inside(buffer: pickle.PickleBuffer) -> bool:
        if not (small := buffer.raw().nbytes < _LEAST_BYTES):
            apart.append(buffer.raw())
        return small

    connection.send_bytes(pickle.dumps(message, 5, buffer_callback=stays_inside))
    for rest in apart:
        connection.send(rest.nbytes)
        while rest:
            rest = rest[os.write(connection.fileno(), rest) :]


def receive(connection: Connection) -> Any:
    """An array that was read-only is so here too."""
    return pickle.loads(connection.recv_bytes(), buffers=_buffers(connection))


def _buffers(connection: Connection) -> Iterator[memoryview]:
    while True:
        rest = whole = np.empty(connection.recv(), np.uint8).data
        while rest:
            if not (count := os.readv(connection.fileno(), [rest])):
                raise EOFError
            rest = rest[count:]
        yield whole
