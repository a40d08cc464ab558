"""`python kill_and_resume.py FOLDER KILLS` resumes a run and kills it at random, again and again.

Each writer is a fork of this process, which has loaded the engine but has not started Polars.
"""

import os
import random
import signal
import sys
import time
from pathlib import Path

import numpy as np

from projectl.runs import simulate
from projectl.runs.recording.frames import Recording
from projectl.runs.simulation import plan
from projectl.runs.simulation.shards import _play
from projectl.runs.store.folder import Writer, faults
from projectl.runs.store.manifest import read_manifest


def announce_saves(pipe):
    """A writer saves `run.json` as it starts, and then after new shards."""
    save = Writer._save

    def save_and_announce(writer):
        save(writer)
        os.write(pipe, b".")

    Writer._save = save_and_announce


folder, kills = Path(sys.argv[1]), int(sys.argv[2])
plan.SHARD_GAMES = 20
warm, first = plan.Plan.of(), np.arange(1)
Recording.of_deals(warm.setup, 0, first, *_play(warm, first, None, None))
rng, stored = random.Random(1), 0
for _ in range(kills):
    reading, writing = os.pipe()
    writer = os.fork()
    if not writer:
        try:
            announce_saves(writing)
            simulate(10**6, out=folder, resume=True, progress=False)
        finally:
            os._exit(1)
    os.close(writing)
    for _ in range(rng.randint(1, 2)):
        os.read(reading, 1)
    time.sleep(rng.uniform(0, 0.1))
    os.kill(writer, signal.SIGKILL)
    assert os.WIFSIGNALED(os.waitpid(writer, 0)[1]), "the writer failed by itself"
    manifest = read_manifest(folder)
    assert manifest.games >= stored
    assert not any(faults(folder, shard) for shard in manifest.shards)
    stored = manifest.games
