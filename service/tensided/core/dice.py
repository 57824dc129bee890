"""Where faces come from: the server, a seed, or real dice."""

import hashlib
import os
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Protocol

from tensided.core.refusals import WrongFaceCount

# Most trustworthy first.
ORIGINS = ("server", "seed", "entered")

_FACE_OF_BYTE = bytes(byte % 10 + 1 for byte in range(256))
# 256 is no multiple of 10: keeping these would favour the faces 1 to 6.
_SKIPPED = bytes(range(250, 256))
_SPARE_BYTES = 8


class Dice(Protocol):
    origin: str

    def draw(self, count: int) -> Sequence[int]: ...


class RandomDice:
    origin = "server"

    def __init__(self, random_bytes: Callable[[int], bytes]) -> None:
        self._random_bytes = random_bytes

    def draw(self, count: int) -> Sequence[int]:
        faces = b""
        while len(faces) < count:
            faces += self._random_bytes(count + _SPARE_BYTES).translate(_FACE_OF_BYTE, _SKIPPED)
        return faces[:count]


class SeededDice:
    """Repeatable faces. Clients' tests depend on this exact sequence."""

    origin = "seed"

    def __init__(self, seed: str, step: int) -> None:
        self._shake = hashlib.shake_256(f"{seed}/{step}".encode())
        self._drawn = 0

    def draw(self, count: int) -> Sequence[int]:
        start = self._drawn
        self._drawn = size = start + count
        faces = b""
        while len(faces) < self._drawn:
            size += _SPARE_BYTES
            faces = self._shake.digest(size).translate(_FACE_OF_BYTE, _SKIPPED)
        return faces[start : self._drawn]


class EnteredDice:
    origin = "entered"

    def __init__(self, faces: Sequence[int]) -> None:
        # A real d10 prints its 10 as 0.
        self._faces = [face or 10 for face in faces]

    def draw(self, count: int) -> Sequence[int]:
        if count != len(self._faces):
            raise WrongFaceCount(count, len(self._faces))
        return self._faces


SERVER_DICE = RandomDice(os.urandom)


def seeded_or_random(seed: str | None, step: int = 0) -> Dice:
    return SERVER_DICE if seed is None else SeededDice(seed, step)


def entered_or(faces: Sequence[int] | None, otherwise: Dice) -> Dice:
    return otherwise if faces is None else EnteredDice(faces)


def share_faces(faces: Sequence[int], counts: Sequence[int]) -> list[list[int]]:
    """Deals one list of entered faces out to several sides, in order."""
    entered = iter(EnteredDice(faces).draw(sum(counts)))
    return [list(islice(entered, count)) for count in counts]


def least_trusted(first: str, second: str) -> str:
    return max(first, second, key=ORIGINS.index)
