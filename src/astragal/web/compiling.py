"""Jinja's compiler, without the generality that a page spends most of its time on.

Every template is escaped, and nothing that one calls is passed Jinja's context.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from jinja2 import Environment, nodes, runtime
from jinja2.compiler import CodeGenerator, Frame
from jinja2.filters import make_attrgetter
from jinja2.utils import missing
from markupsafe import Markup
from msgspec import Struct

_safe: Callable[[str], Markup] = partial(str.__new__, Markup)


class Compiler(CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline(f"from {__name__} import escape, macro as Macro")

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        """Jinja's own spends longer finding out what it is calling than most calls take."""
        named = {each.key: each.value for each in node.kwargs}
        self.visit(node.node, frame)
        self.write("(")
        for given in node.args:
            self._argument("", given, frame)
        if node.dyn_args:
            self._argument("*", node.dyn_args, frame)
        if named:  # as a dict, since a name may be one of Python's keywords
            self.write("**{")
            for name, given in named.items():
                self._argument(f"{name!r}: ", given, frame)
            self.write("}, ")
        if node.dyn_kwargs:
            self._argument("**", node.dyn_kwargs, frame)
        self.write("caller=caller)" if forward_caller else ")")

    def _argument(self, prefix: str, node: nodes.Expr, frame: Frame) -> None:
        self.write(prefix)
        self.visit(node, frame)
        self.write(", ")


class Templates(Environment):
    code_generator_class = Compiler

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.filters["selectattr"] = partial(self._those, True)
        self.filters["rejectattr"] = partial(self._those, False)

    def _those(
        self, passing: bool, items: Iterable[Any], field: str, test: str = "", *given: Any
    ) -> Iterator[Any]:
        """Jinja's own looks the test up again for each item."""
        get = make_attrgetter(self, field)
        check: Any = self.tests[test] if test else bool
        return (item for item in items or () if bool(check(get(item), *given)) is passing)

    def getitem(self, obj: Any, argument: Any) -> Any:
        """Filters look fields up with this, and Jinja's own first fails to index the record."""
        if type(argument) is str and isinstance(obj, Struct) and not hasattr(obj, "__getitem__"):
            return self.getattr(obj, argument)
        return super().getitem(obj, argument)


def escape(value: Any) -> str:
    """As MarkupSafe's, but gives a plain string: it is only ever joined to others."""
    if type(value) is not str:
        if type(value) is Markup:
            return value
        if type(value) is not runtime.Undefined and hasattr(value, "__html__"):
            return str(value.__html__())
        value = str(value)
    text: str = value.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return text.replace("'", "&#39;").replace('"', "&#34;")


def macro(
    environment: Environment,
    body: Callable[..., str],
    name: str,
    parameters: list[str],
    kwargs: bool,
    varargs: bool,
    calls_back: bool,
    escaped: bool,
) -> Callable[..., str]:
    """A call by position goes straight to the body, and Jinja sorts out any other."""
    count, plain = len(parameters), escaped and not (kwargs or varargs or "caller" in parameters)

    def call(*given: Any, **named: Any) -> str:
        if plain and len(given) <= count:
            if not (named or calls_back):
                return _safe(body(*given, *(missing,) * (count - len(given))))
            if calls_back and len(named) == 1 and named.get("caller") is not None:
                return _safe(body(*given, *(missing,) * (count - len(given)), named["caller"]))
        how = kwargs, varargs, calls_back, escaped
        return runtime.Macro(environment, body, name, parameters, *how)(*given, **named)

    return call
