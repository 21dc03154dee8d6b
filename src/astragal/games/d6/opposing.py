"""D6-03: one pool against another, waiting for the defender."""

from astragal.games.d6.pools import Pool, helpers_of, pool_of, throw, with_help
from astragal.games.d6.sheet import Member
from astragal.games.d6.standing import standing
from astragal.rules import Context, OneOf, Option, Outcome, question

DEFENDER = Outcome("defender", "The defender wins", 0, "bad")
ATTACKER = Outcome("attacker", "The attacker wins", 1, "good")


def decide(
    ctx: Context, attack: int, defense: int, attacker: str, defender: str, wins_ties: bool = False
) -> bool:
    """A tie, 0 to 0 included, goes to the defender. A perk can take one that is not 0 to 0."""
    tied = attack == defense
    won = attack > defense or (tied and wins_ties and attack > 0)
    if ctx.telling:
        tie = (" A perk takes the tie." if won else " A tie goes to the defender.") if tied else ""
        headline = f"{attacker if won else defender} wins"
        ctx.tell(f"{attack} against {defense}.{tie}", headline=headline, rule="D6-03")
    return won


@question
def defend(ctx: Context, who: Member, attacker: str, stat: str) -> OneOf[bool]:
    options = [
        Option("roll", f"Roll {stat}", True),
        Option("allow", "Do not resist", False, "They still need 1 success"),
    ]
    return OneOf(who, f"Resist {attacker}?", options, "roll", rule="D6-03", wants="failure")


def can_resist(ctx: Context, who: Member, attack: int) -> bool:
    if attack and not standing(ctx, who).down:
        return True
    ctx.tell(f"{who.name} {'is down' if attack else 'has nothing to resist'}.", rule="D6-03")
    return False


def resist(
    ctx: Context, who: Member, attacker: str, attack: int, stat: tuple[str, str], kind: str
) -> Pool | None:
    """Gives the pool that they defend with, if any. `stat` is its key and its name.

    No one waits for a defense that could change nothing. An NPC's pool is secret, so it is
    never judged too small.
    """
    if not can_resist(ctx, who, attack):
        return None
    too_few = not who.foe and pool_of(ctx, who, stat[0], kind).dice < attack
    if too_few and not helpers_of(ctx, who):
        ctx.tell(f"{who.name} has too few dice to match that.", rule="D6-03")
        return None
    if not defend(ctx, who, attacker, stat[1]):
        return None
    return with_help(ctx, who, pool_of(ctx, who, stat[0], kind), stat[0], kind)


def against(
    ctx: Context, pool: Pool, attack: int, defender: str, defense: Pool | None
) -> int | None:
    """Rolls the defense. Gives the attacker's margin if they win."""
    rolled = throw(ctx, defense) if defense else 0
    wins_ties = pool.wins_ties and not (defense and defense.wins_ties)
    return attack - rolled if decide(ctx, attack, rolled, pool.who, defender, wins_ties) else None
