"""Our compiler's templates give what Jinja's own would."""

import pytest
from jinja2 import Environment, StrictUndefined, UndefinedError
from markupsafe import Markup

from astragal.table import Seat
from astragal.web.compiling import Templates

MACROS = """
{% macro two(a, b="<b>") %}<i>{{ a }}|{{ b }}</i>{% endmacro %}
{% macro around(a=1) %}[{{ caller(a) }}]{% endmacro %}
{% macro rest(a) %}{{ varargs }}{{ kwargs }}{% endmacro %}
"""


class Drawn:
    def __html__(self):
        return "<hr>"


def drawn(source, kind=Environment):
    templates = kind(autoescape=True, undefined=StrictUndefined)
    names = {"text": "<a href='x' id=\"y\">&amp;", "safe": Markup("<br>"), "own": Drawn()}
    names["seats"] = [Seat("a", "", "Ana"), Seat("b", "", "Ben", gm=True)]
    try:
        return templates.from_string(MACROS + source).render(names)
    except (TypeError, UndefinedError) as error:
        return type(error)


@pytest.mark.parametrize(
    "source",
    [
        "{{ text }}{{ safe }}{{ own }}{{ [text] }}{{ 1 }}{{ none }}{{ text if false }}",
        "{{ two(text) }}{{ two(safe, text) }}{{ two(b=text, a=1) }}{{ two(*[1], **{'b': text}) }}",
        "{{ two(text) ~ text }}{{ [two(1), text]|join }}{{ two(two(text)) }}",
        "{% call(n) around() %}{{ n }}{{ text }}{% endcall %}",
        "{% call(n) around(a=text) %}{{ n }}{% endcall %}",
        "{% for n in 1, 1 %}{{ loop.changed(n) }}{{ dict(class=n, **{'in.x': text}) }}{% endfor %}",
        "{{ rest(1, text, class=text) }}",
        "{{ seats|selectattr('gm')|map(attribute='name')|list }}{{ seats[0]['id'] }}",
        "{{ seats|rejectattr('id', 'in', 'a')|list }}",
        "{{ seats|selectattr('name.0', 'eq', 'A')|list }}",
        "{{ none|selectattr('gm')|list }}",
        "{{ seats|selectattr('nothing')|list }}",
        "{{ seats[0]['nothing'] }}",
        "{{ nothing }}",
        "{{ nothing() }}",
        "{{ two() }}",
        "{{ two(1, 2, 3) }}",
        "{{ two(1, c=2) }}",
        "{{ around() }}",
        "{% call two(1) %}{% endcall %}",
    ],
)
def test_it_draws_and_fails_as_jinja_does(source):
    assert drawn(source, Templates) == drawn(source)
