import pytest
from polars.testing import assert_frame_equal

from projectl.runs.simulation import plan
from projectl.runs.store.schema import TABLES


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(plan, "SHARD_GAMES", 20)


@pytest.fixture
def assert_same_tables():
    def check(run, other):
        for name in TABLES:
            assert_frame_equal(run.table(name), other.table(name), check_exact=True)

    return check
