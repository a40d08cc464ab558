"""The one way to say things: numbers, intervals, plurals and seats, and markup that escapes."""
