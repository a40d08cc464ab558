"""The set of runs that a full report needs."""
