"""Every topic measured on one run or study, and kept beside it."""
