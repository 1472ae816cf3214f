"""A greatsword attack, +5 to hit against armour class 15. A natural 20 doubles the damage dice, and a 1 misses."""

from oddsmith import parse

BONUS, ARMOUR = 5, 15
ROLLS = {"disadvantage": "2d20kl1", "normal": "d20", "advantage": "2d20kh1"}

print(f"{'Attack':<14}{'Hits':>8}{'Critical':>10}{'Mean damage':>13}")
for name, attack in ROLLS.items():
    # The name makes both tests look at the same roll.
    damage = parse(f"""
        @roll = {attack};
        if @roll = 20 then 4d6 + 3
        else if @roll > 1 and @roll + {BONUS} >= {ARMOUR} then 2d6 + 3
        else 0
    """)
    hits, critical = damage.at_least(1), parse(attack).probability(20)
    print(f"{name:<14}{float(hits):>8.2%}{float(critical):>10.2%}{float(damage.mean()):>13.4f}")
