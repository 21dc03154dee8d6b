"""The rules as plain arithmetic, for the other two libraries. Nothing here imports Astragal."""

GRID = [(pool, rage) for pool in range(1, 21) for rage in range(6)]

# Both libraries add numbers far faster than vectors, so a Werewolf die is one number: its
# successes, plus 32 for a ten, plus 1,024 for a Brutal face.
HIT, TEN, BRUTAL = 1, 33, 1024
ORDINARY = {0: 5, HIT: 4, TEN: 1}
RAGE = {BRUTAL: 2, 0: 3, HIT: 4, TEN: 1}
WINS = ("win", "critical_win")


def summary(dice):
    """Twice the successes, plus 1 for a critical; -1 for a Brutal outcome."""
    if dice >= 2 * BRUTAL:
        return -1
    tens = dice >> 5 & 31
    return 2 * min(8, (dice & 31) + tens // 2 * 2) + (tens >= 2)


def verdict(summed, difficulty):
    if summed <= 0:
        return "brutal_failure" if summed else "total_failure"
    if summed >> 1 < difficulty:
        return "failure"
    return "critical_win" if summed & 1 else "win"


def outcome(dice, difficulty=4):
    if dice >= 2 * BRUTAL:
        return "brutal_failure"
    tens = dice >> 5 & 31
    successes = (dice & 31) + tens // 2 * 2
    if successes < difficulty:
        return "failure" if successes else "total_failure"
    return "critical_win" if tens >= 2 else "win"


def failures(dice, size):
    return size - (dice & 31) - (dice >> 10)


def kept(dice, size):
    """What is left after picking up 0, 1, 2 and 3 dice. Picking the lowest is never worse."""
    tens = dice >> 5 & 31
    left = [dice]
    for die in ([0] * failures(dice, size) + [HIT] * ((dice & 31) - tens) + [TEN] * tens)[:3]:
        left.append(left[-1] - die)
    return left


# Fewest dice first, and then fewest Rage dice, since a tie goes to the first.
PICKS = [(count - rage, rage) for count in range(4) for rage in range(count + 1)]


def rerolls(ordinary, rage):
    """From two lists made by `kept`: the dice kept, and how many of each kind are thrown again."""
    return [(ordinary[n] + rage[m], n, m) for n, m in PICKS if n < len(ordinary) and m < len(rage)]


def damage(attack, parry):
    """The d6 system, unarmed: a tie goes to the defender, and a hit does its margin."""
    return max(0, attack - parry)


MOONS = ("miss", "costly_hit", "strong_hit")


def helped(total):
    """A Between Moons result, 0 to 2. A friend's Claim is spent whenever it would help."""
    return (total + 1 >= 7) + (total + 1 >= 10)
