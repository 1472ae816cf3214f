"""Classic games, each written on the engine as a user could write it."""
