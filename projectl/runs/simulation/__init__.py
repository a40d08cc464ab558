"""Playing games in shards, on threads or a cluster."""
