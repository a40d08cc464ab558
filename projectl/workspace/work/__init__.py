"""The work behind each kind of job that `jobs/kinds.py` lists."""
