"""How bots learn: by playing games, and nudging the networks towards what went well."""
