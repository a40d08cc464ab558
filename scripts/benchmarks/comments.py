"""What a card's open thread costs while nobody writes, with few comments and with many.

python scripts/benchmarks/comments.py
"""

import tempfile
import time

from projectl.app.parts.comment_thread import CommentThread
from projectl.app.session import Session
from projectl.workspace.database import connect
from projectl.workspace.folder import Workspace

LOOKS = 200
SECONDS_BETWEEN_LOOKS = 3


def main():
    for comments in (10, 10_000):
        with tempfile.TemporaryDirectory() as folder:
            workspace = Workspace(folder)
            with connect(workspace.database, write=True) as database:
                database.executemany(
                    "INSERT INTO comments (run, target, label, link, author, text, created)"
                    " VALUES ('', 'card:W1', 'W1', '{}', 'Ada', ?, 0)",
                    [(f"**Too cheap**, says test {number}.",) for number in range(comments)],
                )
            thread = CommentThread(Session(workspace))
            thread.show("card:W1", "W1")
            began = time.process_time()
            for _ in range(LOOKS):
                thread.refresh()
            each = (time.process_time() - began) / LOOKS
        share = each / SECONDS_BETWEEN_LOOKS
        print(f"{comments:,} comments: {1000 * each:.1f} ms a look, {share:.2%} of a core")


if __name__ == "__main__":
    main()
