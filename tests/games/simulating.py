"""A simulated fight in which every face is stated, as at the table of `playing`.

run = Scripted(fight).round(12, 7)
assert run["thing"].health == 3
"""

from astragal.analysis.fights import Ending, _make
from astragal.analysis.sampler import Sampler, state_of
from astragal.dice import notation
from astragal.dice.sources import GivenDice
from astragal.rules.game import find_game


class Scripted(Sampler):
    """Too few or too many faces are refused. The first round takes the beginning's faces too."""

    def __init__(self, fight):
        super().__init__(find_game(fight.game), fight.scene, fight.tactics)
        self.tactics, self.state, self._begun = fight.tactics, state_of(fight.table), False

    def begin(self, *faces):
        return self._play(faces, [])

    def round(self, *faces):
        return self._play(faces, [self.tactics.round])

    def _play(self, faces, parts):
        self._dice = GivenDice(faces)
        for part in parts if self._begun else [self.tactics.begin, *parts]:
            _make(self, part(self))
        while self.verdict and (moves := self.tactics.aftermath(self)):
            _make(self, moves)
        self._begun = True
        self._dice.finish()
        return self

    def __getitem__(self, id):
        return self.state[id]

    @property
    def fallen(self):
        return Ending.of(self, self.tactics, "").fallen

    @property
    def verdict(self):
        outcome = self.tactics.verdict(self)
        return outcome and outcome.key

    def run_step(self, rule, args):
        return rule(self, *args)

    def roll(self, die, count=1, audience=None):
        return tuple(sorted(self._dice.face(die.first, die.last) for _ in range(count)))

    def tally(self, die, count, audience=None):
        return die.showing(self.roll(die, count)).plain

    def total(self, text, audience=None):
        return notation.roll(text, self._dice).total
