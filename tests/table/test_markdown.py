import pytest

from astragal.table.markdown import prose


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("*a* **b** ~~c~~", "<p><em>a</em> <strong>b</strong> <s>c</s></p>"),
        ("a\nb", "<p>a<br />\nb</p>"),
        ("# Dawn", '<p class="face lg">Dawn</p>'),
        ("    indented", "<p>indented</p>"),
        ("<script>x</script>", "<p>&lt;script&gt;x&lt;/script&gt;</p>"),
        ("[a](javascript:x)", "<p>[a](javascript:x)</p>"),
        ("[a](/seat/x)", "<p>[a](/seat/x)</p>"),
        ("[a]: https://a.test", "<p>[a]: https://a.test</p>"),
    ],
)
def test_markdown(text, html):
    assert prose(text).strip() == html


def test_a_picture_loads_nothing_and_a_link_gives_nothing_away():
    html = prose('![a](https://a.test/x.png "\\" onclick=\\"x")')
    assert "<img" not in html
    assert 'title="&quot; onclick=&quot;x"' in html
    assert 'rel="nofollow noopener noreferrer"' in html
