"""The run explorer and its parts."""
