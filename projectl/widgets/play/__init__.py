"""Making moves by hand: playing, recording a playtest, and trying other moves in a replay."""
