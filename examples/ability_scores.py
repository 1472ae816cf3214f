"""Ways to roll an ability score, compared: one score, and the best of a character's six."""

from oddsmith import Pool, parse

METHODS = {
    "3d6": "3d6",
    "4d6, drop the lowest": "4d6dl1",
    "the same, rerolling 1s": "4d6rr1dl1",
    "2d6 + 6": "2d6 + 6",
}

print(f"{'Method':<24}{'Mean':>6}{'15 or more':>12}{'Best of six':>13}{'Any 18':>8}")
for name, notation in METHODS.items():
    score = parse(notation)
    best = Pool([score] * 6)[-1]
    print(
        f"{name:<24}{float(score.mean()):>6.2f}{float(score.at_least(15)):>12.2%}"
        f"{float(best.mean()):>13.2f}{float(best.probability(18)):>8.2%}"
    )
