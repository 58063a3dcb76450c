"""Writes 200 messages a second to the state.db named, as Hermes does, until its input closes. Any error ends it."""

import sqlite3
import sys
import threading
import time

database = sqlite3.connect(sys.argv[1], timeout=1, isolation_level=None)
listener = threading.Thread(target=sys.stdin.read, daemon=True)
listener.start()

written = 0
due = time.monotonic()
while listener.is_alive():
    database.execute("BEGIN IMMEDIATE")
    database.execute(
        "INSERT INTO messages (session_id, role, content, timestamp) VALUES ('busy', 'assistant', ?, ?)",
        (f"step {written}", time.time()),
    )
    database.execute("UPDATE sessions SET message_count = message_count + 1 WHERE id = 'busy'")
    database.execute("COMMIT")
    written += 1
    print(written, flush=True)
    due += 1 / 200
    time.sleep(max(0, due - time.monotonic()))
