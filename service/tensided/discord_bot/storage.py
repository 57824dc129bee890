"""What the bot keeps across restarts, in one SQLite file that only its owner can read.

Every statement is a look-up or a small write that does not wait for the disk, so they run on the
event loop.
"""

import json
import os
import sqlite3
import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path

from tensided.discord_bot.forms import Form

_FORM_SECONDS = 7 * 24 * 60 * 60
_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA foreign_keys = ON;
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS channels (
    id INTEGER PRIMARY KEY, token TEXT NOT NULL, seq INTEGER NOT NULL
);
CREATE TABLE IF NOT EXISTS posts (
    channel_id INTEGER REFERENCES channels ON DELETE CASCADE, path TEXT, post TEXT NOT NULL,
    PRIMARY KEY (channel_id, path)
);
CREATE TABLE IF NOT EXISTS players (
    channel_id INTEGER REFERENCES channels ON DELETE CASCADE, member_id TEXT,
    character_id TEXT, lacks_link INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (channel_id, member_id)
);
CREATE TABLE IF NOT EXISTS forms (id TEXT PRIMARY KEY, form TEXT NOT NULL, saved_at REAL NOT NULL);
CREATE INDEX IF NOT EXISTS forms_by_age ON forms (saved_at);
"""


@dataclass(frozen=True)
class Channel:
    """A channel that has a campaign."""

    id: int
    token: str = field(repr=False)
    """Of the bot's own seat, which is a GM's."""
    seq: int
    """The last event that the channel has been shown."""


@dataclass
class Post:
    """The public message of a roll or a scene."""

    message_id: int
    digest: str
    """Of what it says, so that it is edited only when that changes."""
    awaited: list[int]
    """The Discord users that it was waiting for when it was last shown."""
    ping_id: int | None = None
    """A reply that pings those who came to be awaited later."""


@dataclass
class Player:
    character_id: str | None = None
    """The character that they chose to play."""
    lacks_link: bool = False
    """The bot made their seat, and has given them no link to it."""


class Storage:
    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        # SQLite gives its journal the permissions of the file.
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
        path.chmod(0o600)
        self._db = sqlite3.connect(path, timeout=0)
        # The lock is held until `close`, because two bots on one file would post everything twice.
        self._db.executescript(f"PRAGMA locking_mode = EXCLUSIVE; {_SCHEMA} BEGIN IMMEDIATE; END;")

    def close(self) -> None:
        self._db.close()

    def _write(self, statement: str, *values: object) -> None:
        with self._db:
            self._db.execute(statement, values)

    def channels(self) -> list[Channel]:
        return [Channel(*row) for row in self._db.execute("SELECT id, token, seq FROM channels")]

    def channel(self, id: int | None) -> Channel | None:
        row = self._db.execute("SELECT id, token, seq FROM channels WHERE id = ?", [id]).fetchone()
        return Channel(*row) if row else None

    def add_channel(self, channel: Channel) -> None:
        self._write("INSERT INTO channels VALUES (?, ?, ?)", channel.id, channel.token, channel.seq)

    def remove_channel(self, id: int) -> None:
        self._write("DELETE FROM channels WHERE id = ?", id)

    def save_seq(self, channel_id: int, seq: int) -> None:
        self._write("UPDATE channels SET seq = ? WHERE id = ?", seq, channel_id)

    def post(self, channel_id: int, path: str) -> Post | None:
        query = "SELECT post FROM posts WHERE channel_id = ? AND path = ?"
        row = self._db.execute(query, [channel_id, path]).fetchone()
        return Post(**json.loads(row[0])) if row else None

    def latest_posts(self, channel_id: int, count: int) -> list[str]:
        """The paths of those that changed last."""
        query = "SELECT path FROM posts WHERE channel_id = ? ORDER BY rowid DESC LIMIT ?"
        return [path for (path,) in self._db.execute(query, [channel_id, count])]

    def save_post(self, channel_id: int, path: str, post: Post) -> None:
        text = json.dumps(asdict(post))
        self._write("REPLACE INTO posts VALUES (?, ?, ?)", channel_id, path, text)

    def remove_post(self, channel_id: int, path: str) -> None:
        self._write("DELETE FROM posts WHERE channel_id = ? AND path = ?", channel_id, path)

    def player(self, channel_id: int, member_id: str) -> Player:
        query = (
            "SELECT character_id, lacks_link FROM players WHERE channel_id = ? AND member_id = ?"
        )
        row = self._db.execute(query, [channel_id, member_id]).fetchone()
        return Player(row[0], bool(row[1])) if row else Player()

    def save_player(self, channel_id: int, member_id: str, player: Player) -> None:
        values = (channel_id, member_id, player.character_id, player.lacks_link)
        self._write("REPLACE INTO players VALUES (?, ?, ?, ?)", *values)

    def form(self, id: str) -> Form | None:
        row = self._db.execute("SELECT form FROM forms WHERE id = ?", [id]).fetchone()
        return Form(**json.loads(row[0])) if row else None

    def save_forms(self, forms: Iterable[Form]) -> None:
        now = time.time()
        rows = [(form.id, json.dumps(vars(form)), now) for form in forms]
        with self._db:
            self._db.execute("DELETE FROM forms WHERE saved_at < ?", [now - _FORM_SECONDS])
            self._db.executemany("REPLACE INTO forms VALUES (?, ?, ?)", rows)
