"""A night of play: a strategy, a bankroll and the rules for stopping."""
