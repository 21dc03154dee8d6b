"""The templates. A game's own are found as `games/<id>/<file>`."""

import sys
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache, lru_cache, partial
from hashlib import sha256
from pathlib import Path
from types import ModuleType
from typing import Any, Protocol, TypeVar

from jinja2 import (
    ChoiceLoader,
    Environment,
    FunctionLoader,
    PackageLoader,
    StrictUndefined,
    Template,
)
from jinja2.environment import TemplateModule
from jinja2.runtime import Context
from jinja2.utils import missing

from astragal.exchange import house_files
from astragal.rules.charts import in_words
from astragal.rules.clock import span, time_of_day
from astragal.rules.events import signed
from astragal.rules.fields import fields_of, item_kinds
from astragal.rules.game import Game, find_game
from astragal.rules.secrets import Hidden
from astragal.table.changes import labelled_fields
from astragal.table.markdown import prose
from astragal.table.safety import WAYS_ON
from astragal.table.scenes import LONGEST_POST
from astragal.table.wording import average, by_value, columns, highlights, percent
from astragal.web.compiling import Templates
from astragal.web.plain import art, plain

T = TypeVar("T")
_PLAIN_SHEET = Path(__file__).with_name("templates") / "plain" / "sheet.html"
MEASURES = "".join(
    f'[data-{name}="{n}"]{{--{name}:{n}}}' for name in ("n", "of") for n in range(101)
)
"""The lengths of bars, from 0 to 100. The content security policy allows no style attribute."""


def constants(record: object) -> ModuleType:
    """The module that defines a record, so that its sheet need not repeat the lists in it."""
    return sys.modules[type(record).__module__]


def digest(value: object) -> str:
    """For an element's id, which cannot hold just any text."""
    return sha256(repr(value).encode()).hexdigest()[:12]


def around(text: str, query: str, reach: int = 90) -> str:
    """The part of a text near the first word of a search."""
    at = max(0, text.lower().find(next(iter(query.lower().split()), "")))
    start, end = max(0, at - reach), at + reach
    return "…" * bool(start) + text[start:end] + "…" * (end < len(text))


def _game_file(name: str) -> str | None:
    folder, _, rest = name.partition("/")
    game, _, file = rest.partition("/")
    if folder == "games" and (path := find_game(game).folder / file).is_file():
        return path.read_text(encoding="utf-8")
    if folder == "games" and file == "sheet.html":
        return _PLAIN_SHEET.read_text(encoding="utf-8")
    return None


class Names(Protocol):
    def get(self, name: str, default: Any, /) -> Any: ...


_names: ContextVar[Names] = ContextVar("names")


class _Context(Context):
    """A macro finds what its page was given without being imported with context. So each file of
    macros is run once, and not at every import on every page."""

    def resolve_or_missing(self, key: str) -> Any:
        if key in self.vars:
            return self.vars[key]
        return self.parent[key] if key in self.parent else _names.get().get(key, missing)


class _Template(Template):
    @classmethod
    def from_code(cls, environment: Environment, code: Any, globals: Any, *more: Any) -> Template:
        """The globals are copied at each drawing and import, which is slow from a ChainMap."""
        return super().from_code(environment, code, dict(globals), *more)

    def make_module(
        self, vars: dict[str, Any] | None = None, *more: Any, **named: Any
    ) -> TemplateModule:
        """One that is kept for every seat must hold nothing of the seat that first needed it."""
        make = super().make_module
        return make(vars, *more, **named) if vars else using({}, make, vars, *more, **named)


def _same_for_all(draw: Callable[..., str]) -> Callable[..., str]:
    """Remembers a macro's results for every seat, so it is given none of a seat's names."""
    return lru_cache(maxsize=1024, typed=True)(partial(using, {}, draw))


_templates = Templates(
    loader=ChoiceLoader([PackageLoader("astragal.web"), FunctionLoader(_game_file)]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    cache_size=-1,
)
_templates.context_class, _templates.template_class = _Context, _Template
_templates.filters.update(percent=percent, signed=signed, in_words=in_words, span=span)
_templates.filters.update(time_of_day=time_of_day, digest=digest, prose=prose, around=around)
_templates.filters["longest_first"] = lambda lists: sorted(lists, key=len, reverse=True)
_templates.filters["average"] = average
_templates.globals.update(columns=columns, highlights=highlights)
_templates.globals["in_each_case"] = by_value
_templates.globals["largest_house_rules"] = house_files.LARGEST
_templates.globals.update(plain=plain, art=art, same_for_all=_same_for_all)
_templates.tests["hidden"] = lambda value: isinstance(value, Hidden)
_templates.tests["containing"] = lambda items, item: item in items
_templates.globals.update(fields_of=fields_of, item_kinds=item_kinds, longest_post=LONGEST_POST)
_templates.globals.update(constants=constants, labelled_fields=labelled_fields, ways_on=WAYS_ON)


def render(template: str, **context: Any) -> str:
    return using(context, _templates.get_template(template).render, context)


def render_with(names: Names, template: str) -> str:
    return using(names, _templates.get_template(template).render)


class Sheet:
    """A game's macros, which templates know as `own`. A page that uses none loads none."""

    def __init__(self, game: Game) -> None:
        self._template = f"games/{game.id}/sheet.html"

    def __getattr__(self, name: str) -> Any:
        return getattr(macros(self._template), name)


@cache
def macros(template: str) -> Any:
    return _templates.get_template(template).module


def using(names: Names, draw: Callable[..., T], /, *given: Any, **named: Any) -> T:
    token = _names.set(names)
    try:
        return draw(*given, **named)
    finally:
        _names.reset(token)
