"""Who could be in a fight, who usually is, and the fight that someone's picks make."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import count

from astragal.analysis.fights import Fight
from astragal.analysis.house_rules import PREFIX, apart, parameters_of, read_rulings
from astragal.caching import cached_property
from astragal.errors import NotFound, Refusal, listing, quote, unknown
from astragal.rules.actions import Parameter
from astragal.rules.context import Records
from astragal.rules.inputs import read_number
from astragal.rules.props import KeptFoe, Note
from astragal.rules.records import LIVING, RULINGS_ID, Character, Record
from astragal.rules.rounds import this_round
from astragal.rules.tactics import Tactics

MOST_A_SIDE = 20
Picks = Iterable[tuple[str, object]]
"""Each is an id or a name, and how many of them."""


class Lineup:
    """For a scene as its GM knows it. Nothing here changes the table."""

    def __init__(self, world: Records) -> None:
        if world.game.tactics is None:
            raise NotFound(f"{world.game.name} has no tactics to simulate; try another game.")
        self.world, self.kind = world, world.game.tactics
        self.choices: dict[str, Parameter] = parameters_of(self.kind)
        living = [who for who in world.all(Character) if who.status in LIVING]
        self.cast = {who.id: who for who in sorted(living, key=lambda who: who.name)}

    @cached_property
    def reserves(self) -> dict[str, Character]:
        """Foes who could be brought in: the library's, then the game's own."""
        game = self.world.game
        known = {kept.id: game.codec.record(kept.stored) for kept in self.world.all(KeptFoe)}
        known |= {who.id: who for who in game.ready.characters if who.foe}
        found, names = {}, {who.name for who in self.cast.values()}
        for id, who in known.items():
            if isinstance(who, Character) and who.name not in names and id not in self.cast:
                found[id] = who.having(id=id)
                names.add(who.name)
        return found

    @property
    def party(self) -> list[str]:
        """Those in play or, until anyone is, the ready-made."""
        shown = [who for who in self.cast.values() if not who.foe and not who.hidden]
        waiting = [who.id for who in shown if who.status == "waiting"]
        return self._engaged(shown) or waiting

    @property
    def foes(self) -> list[str]:
        return self._engaged(
            [who for who in self.cast.values() if who.foe and self.kind.needs_foes]
        )

    def _engaged(self, side: list[Character]) -> list[str]:
        """If a fight is under way, those in it and those who lie in wait."""
        present = [who for who in side if who.status == "present"]
        fight = this_round(self.world) if self.kind.needs_foes else None
        if fight and any(map(fight.turn_of, present)):
            present = [who for who in present if who.hidden or fight.turn_of(who)]
        return [who.id for who in present]

    def tactics(self, given: Mapping[str, object]) -> Tactics:
        """With no one on either side."""
        values = {}
        for name, raw in given.items():
            if name not in self.choices:
                if name in ("party", "foes"):
                    raise Refusal(f"The {name} cannot be set as a choice; give it as a side.")
                raise unknown("choice of tactics called", name, self.choices)
            values[name] = self.choices[name].input.read(raw, name, self.world, None)
        return self.kind().having(**values)

    def fight(
        self,
        party: Picks | None = None,
        foes: Picks | None = None,
        given: Mapping[str, object] = {},
    ) -> Fight:
        """A side that is None is the usual one. `given` holds choices and house rules."""
        world, (choices, rulings) = self.world, apart(given)
        tactics = self.tactics(choices)
        ours = self._side("party", [(id, 1) for id in self.party] if party is None else party)
        theirs = self._side("foes", [(id, 1) for id in self.foes] if foes is None else foes)
        if not ours:
            raise Refusal("No one is in the party; pick at least one character.")
        if tactics.needs_foes and not theirs:
            raise Refusal("There are no foes to fight; pick at least one.")
        if theirs and not tactics.needs_foes:
            raise Refusal(f"A run in {world.game.name} has no foes; leave them out.")
        for who in ours:
            if who in theirs:
                raise Refusal(f"{quote(who.name)} is on both sides; take them off one.")
        # Every batch carries the records to a worker, and no rule reads these two kinds.
        table = {r.id: r for r in world.anywhere(Record) if not isinstance(r, Note | KeptFoe)}
        ruled = {n.removeprefix(PREFIX): v for n, v in read_rulings(world.game, rulings).items()}
        table[RULINGS_ID] = table[RULINGS_ID].having(**ruled)
        names = {who.name for who in (*ours, *theirs)}
        sides = [self._bring_on(side, table, names) for side in (ours, theirs)]
        tactics = tactics.having(party=sides[0], foes=sides[1])
        return Fight(world.game.id, world.scene, tuple(table.values()), tactics)

    def _side(self, side: str, picks: Picks) -> Counter[Character]:
        counts: Counter[Character] = Counter()
        for word, many in picks:
            who = self._find(word)
            counts[who] += read_number(many, f"The number of {quote(who.name)}", 0, MOST_A_SIDE)
        if counts.total() > MOST_A_SIDE:
            raise Refusal(
                f"{counts.total()} is too many for the {side}; pick at most {MOST_A_SIDE}."
            )
        return +counts

    def _find(self, word: str) -> Character:
        """By id, by name, or by a word of the name that no one else has."""
        if word in self.cast:
            return self.cast[word]
        everyone, wanted = (self.cast | self.reserves).values(), word.strip().casefold()
        for found in (
            [who for who in everyone if who.id.casefold() == wanted],
            [who for who in everyone if who.name.casefold() == wanted],
            [who for who in everyone if wanted in who.name.casefold().split()],
        ):
            if len(found) == 1:
                return found[0]
            if found:
                ids = listing((f"{who.id} for {quote(who.name)}" for who in found), "or")
                raise Refusal(f"{quote(word)} could be several characters; give {ids}.")
        for who in self.world.all(Character):
            if wanted in (who.id.casefold(), who.name.casefold()):
                state = "still being made" if who.status == "draft" else who.status
                raise Refusal(f"{quote(who.name)} is {state}; pick someone else.")
        raise unknown("one in this scene called", word, [who.name for who in everyone])

    def _bring_on(
        self, side: Counter[Character], table: dict[str, Record], names: set[str]
    ) -> tuple[str, ...]:
        """Puts each in play on that table, with a new id for any who were not on it."""
        ids = []
        for who, many in side.items():
            for copy in range(many):
                one = who.having(status="present", hidden=False)
                if copy:
                    name = next(n for i in count(2) if (n := f"{who.name} {i}") not in names)
                    names.add(name)
                    one = one.having(name=name)
                if copy or who.id not in self.cast:
                    id = next(id for i in count(copy + 1) if (id := f"{who.id}-{i}") not in table)
                    one = one.having(id=id, scene=self.world.scene)
                table[one.id] = one
                ids.append(one.id)
        return tuple(ids)
