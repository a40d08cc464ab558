"""The `projectl` command: parses arguments, calls the library, prints."""

from projectl.cli.main import main

__all__ = ["main"]
