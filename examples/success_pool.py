"""A pool of d10s. Each 6 or more is a success, and each 1 cancels one. A 1 with no success rolled is a botch."""

from oddsmith import Pool, d, parse

TARGET = 6


def is_botch(faces):
    return faces[0] == 1 and faces[-1] < TARGET


print(f"{'Dice':>4}{'Succeeds':>10}{'Botches':>9}{'Mean net successes':>20}")
for size in range(1, 7):
    net = parse(f"{size}d10cs>={TARGET}df1")
    botch = Pool([d(10)] * size).map(is_botch).probability(True)
    print(f"{size:>4}{float(net.at_least(1)):>10.2%}{float(botch):>9.2%}{float(net.mean()):>20.2f}")
