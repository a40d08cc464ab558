"""Playing designs against each other: comparisons, sweeps and tuning."""
