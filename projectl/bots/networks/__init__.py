"""The two networks: the policy scores options, and the value says who is winning."""
