"""What docs/kit.md names. That page decides which members and arguments of the kit are public."""

import inspect
import re
from pathlib import Path
from typing import NamedTuple

from astragal import rules, testing

PAGE = Path(__file__).parents[2] / "docs" / "kit.md"
MODULES = {name: module for module in (rules, testing) for name in module.__all__}
STANDS_FOR = {"ctx": "Context", "world": "Reader"}
_MENTION = re.compile(r"`(\w*)(?:\.(\w+))?(?:\((?!\d)([\w=*, …]*)\))?`")


class Mention(NamedTuple):
    name: str
    member: str
    arguments: list[str] | None

    def __str__(self):
        return f"{MODULES[self.name].__name__}.{self.name}.{self.member}".rstrip(".")

    @property
    def owner(self):
        return getattr(MODULES[self.name], self.name)

    @property
    def exists(self):
        return not self.member or has(self.owner, self.member)

    @property
    def parameters(self):
        """Those of the real thing, or None if it is not written as a call."""
        found = getattr(self.owner, self.member, None) if self.member else self.owner
        if self.arguments is None or not callable(found):
            return None
        every = inspect.signature(found).parameters.values()
        return [each for each in every if each.name != "self"]

    @property
    def public_parameters(self):
        shown = {argument.strip("*=") for argument in self.arguments}
        return [each for each in self.parameters if each.name in shown or "…" in shown]


def has(kind, member):
    """With what only an instance has."""
    return hasattr(kind, member) or any(
        member in getattr(base, "__annotations__", ())
        or (inspect.isfunction(base.__init__) and member in base.__init__.__code__.co_names)
        for base in kind.__mro__
    )


def mentions():
    """A `.member` belongs to the name that its row begins with."""
    for line in PAGE.read_text(encoding="utf-8").splitlines():
        found = list(_MENTION.finditer(line))
        for name, member, arguments in (each.groups() for each in found):
            name = STANDS_FOR.get(name, name or found[0][1])
            if name in MODULES:
                listed = None if arguments is None else re.findall(r"[^, ]+", arguments)
                yield Mention(name, member or "", listed)
