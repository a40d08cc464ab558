"""The kinds of job. Each is a module here with `work(job, **arguments)`, and a line in `LANES`.

`work` gets a `projectl.app.worker.JobContext`. Its arguments and result are JSON values, and
the arguments come from a viewer, so they name things in the workspace and are never paths.
"""

# Short jobs have a lane of their own, so that a review never waits for a million games.
LANES = {
    "simulate": "long",
    "study": "long",
    "sweep": "long",
    "tune": "long",
    "report": "short",
    "review": "short",
    "compare": "short",
}
RUNNING_AT_ONCE = {"long": 1, "short": 2}
RUN_WRITERS = ("simulate", "study")
# These only fill caches, so a read-only dashboard may start them.
READ_ONLY_KINDS = {"report"}
