"""The `casual` bot, which plays by an ordinary person's rules of thumb and not by a network."""
