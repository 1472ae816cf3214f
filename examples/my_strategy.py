"""A strategy of your own: pass with double odds, and the 6 and 8 placed until they have paid twice.

oddsmith craps session examples/my_strategy.py pass-odds --bankroll 300 --rolls 100
"""

from oddsmith.craps import Bet, Craps, Strategy


def play(table, hits):
    """The bets wanted up for the next roll, and the memory: this shooter's place wins."""
    if table.new_shooter:
        hits = 0
    elif "place-6" in table.won or "place-8" in table.won:
        hits += 1
    bets = [Bet("pass", 10, odds="2x")]
    if table.point is not None and hits < 2:
        bets += [Bet(f"place-{number}", 12) for number in (6, 8) if number != table.point]
    return bets, hits


strategy = Strategy(play, memory=0)

if __name__ == "__main__":
    night = Craps().session(strategy, bankroll=300, rolls=100)
    print(f"Finishes ahead     {float(1 - night.net.at_most(0)):.2%}")
    print(f"Goes bust          {float(night.went_bust):.2%}")
    print(f"Loss per shooter   {float(Craps().long_run(strategy).loss_per_shooter):.2f}")
