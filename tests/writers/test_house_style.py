"""Custom templates, and the example that uses them."""

import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from pypdf import PdfReader
from reports import SMALL, replace_in, snapshot

import rocreport
from rocreport._document.figures.plot import Plot

EXTENDS = '{% extends "rocreport/report.html" %}'
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="20">{}</svg>'


def block(name, content):
    return f"{{% block {name} %}}{content}{{% endblock %}}"


def footer(content):
    return {"report.html": EXTENDS + block("footer", content)}


def write_style(files):
    Path("style").mkdir(exist_ok=True)
    for name, text in files.items():
        Path("style", name).write_text(text, "utf-8")


@pytest.fixture
def undrawn(inputs, monkeypatch):
    """Figures take most of a page's time, and these tests do not look at them."""
    monkeypatch.setattr(Plot, "svg", SVG.format(""))


@pytest.fixture
def server():
    """The address of a server on the loopback, and the requests that reached it."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as listening:
        thread = threading.Thread(target=listening.serve_forever, args=[0.01])
        thread.start()
        yield f"http://127.0.0.1:{listening.server_port}", requests
        listening.shutdown()
        thread.join()


def test_each_block_lands_in_its_place_with_the_documented_names(undrawn, cli):
    blocks = {
        "masthead": '<img src="{{ asset("logo.svg") }}" alt="LOGO">',
        "extra_sections": '{% include "more.html" %}',
        "signoff": "{{ super() }}<p>SIGN {{ title }}, {{ date }}, {{ for_print }}</p>",
        "footer": "<p>FOOT {{ record.datasets[0].positives }} {{ record.settings.author }}</p>",
    }
    page = EXTENDS + "".join(block(*pair) for pair in blocks.items())
    style = ":root { --accent: #123456 } h1 { background: url({{ asset('logo.svg') }}) }"
    write_style(
        {"report.html": page, "more.html": "MORE", "style.css": style, "logo.svg": SVG.format("")}
    )
    assert cli(*SMALL, "--templates", "style", "--author", "<A&B>", "--title", "T").exit_code == 0
    assert re.search(
        r'(?s)#123456.*url\(data:image/svg\+xml;base64,.*</style>.*base64,[^"]+" alt="LOGO">\s*<h1>'
        r'.*MORE\s*<section id="caveats">.*Reviewer.*SIGN T, \d+ \w+ \d{4}, False'
        r".*<footer><p>FOOT 40 &lt;A&amp;B&gt;",
        Path("report.html").read_text("utf-8"),
    )


def test_a_stylesheet_alone_is_enough_and_verify_needs_it_again(undrawn, cli):
    write_style({"style.css": "h1 { color: teal }"})
    cli(*SMALL, "--templates", "style")
    assert "Give their folder with --templates" in rocreport.verify("report.html").not_checked[0]
    assert cli("verify", "report.html", "--templates", "style").stdout.endswith("\nVerified.\n")
    cli("render", "report.html", "-o", "plain.html")
    assert "teal" not in Path("plain.html").read_text("utf-8")
    assert str(rocreport.verify("plain.html", templates="style")).endswith("\nVerified.")
    replace_in("report.html", "P = 40", "P = 41")
    assert not rocreport.verify("report.html", templates="style")


def test_links_comments_and_users_text_are_not_taken_for_loads(undrawn, cli):
    write_style(footer('<a href="policy.html">url(x)</a>') | {"style.css": "/* url(old.png) */"})
    named = ["--score", "a src=x style=url(y)=boosted", "--author", "<img src=z>"]
    assert cli(*SMALL, *named, "--templates", "style").exit_code == 0


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"report.html": "<h1>Mine</h1>"}, "must begin with {% extends"),
        (footer("\n{% if %}"), "(report.html, line 2): TemplateSyntaxError"),
        (
            footer('{% include "a.html" %}') | {"a.html": "{{ nope }}"},
            "(a.html, line 1): Undefined",
        ),
        (footer('{% include "gone.html" %}'), "TemplateNotFound"),
        (footer("{{ title.__class__.__mro__ }}"), "SecurityError"),
        (footer('{{ asset("gone.png") }}'), "'gone.png', which is no file in style"),
        (footer('{{ asset("../test.csv") }}'), "no file in style"),
        (footer('{{ asset("link.csv") }}'), "no file in style"),
        (footer('{% include "../test.csv" %}'), "no file in style"),
        (footer('{% include "rocreport/../pyproject.toml" %}'), "TemplateNotFound"),
        (footer('<img src="logo.svg">'), "loads 'logo.svg'"),
        (footer("<img src=SERVER/a.png>"), "loads 'http://127.0.0.1"),
        (footer('<link rel="stylesheet" href="SERVER/a.css">'), "loads"),
        (footer("<p style=\"background: URL( 'SERVER/a.png' )\">"), "loads"),
        ({"style.css": '@import "SERVER/a.css";'}, "loads"),
        ({"style.css": "@font-face { src: url(SERVER/a.ttf) }"}, "loads"),
    ],
    ids=range(16),
)
def test_a_bad_template_is_refused(files, message, undrawn, cli, server):
    address, requests = server
    write_style({name: text.replace("SERVER", address) for name, text in files.items()})
    Path("style/link.csv").symlink_to("../test.csv")
    before = snapshot(".")
    done = cli(*SMALL, "--templates", "style", "-o", "report.json", "-o", "report.pdf")
    assert (done.exit_code, snapshot("."), requests) == (2, before, [])
    assert message in done.stderr


def test_the_pdf_fetches_nothing_that_hides_in_an_image_or_a_link(undrawn, inputs, cli, server):
    address, requests = server
    Path("outside.svg").write_text(SVG.format('<text y="15">OUTSIDE</text>'))
    outside = (inputs / "outside.svg").as_uri()
    images = "".join(f'<image width="90" height="20" href="{to}"/>' for to in (outside, address))
    content = '<img alt="Logo" src="{{ asset("logo.svg") }}">'
    content += f'<a rel="attachment" href="{outside}">a</a>'
    write_style(footer(content) | {"logo.svg": SVG.format(images + '<text y="15">INSIDE</text>')})
    assert cli(*SMALL, "--templates", "style", "-o", "report.pdf").exit_code == 0
    pdf = PdfReader("report.pdf")
    last = pdf.pages[-1]
    assert "INSIDE" in last.extract_text() and "OUTSIDE" not in last.extract_text()
    assert (requests, list(pdf.attachments)) == ([], ["rocreport.json"])
    assert "/FileAttachment" not in [note["/Subtype"] for note in last.annotations or ()]


@pytest.mark.parametrize(
    ("files", "output"),
    [
        (footer(""), "report.html"),
        ({"style.css": ""}, "report.html"),
        (footer('{% include "more.html" %}') | {"more.html": ""}, "more.html"),
    ],
)
def test_an_output_never_replaces_or_becomes_a_template(files, output, undrawn, cli):
    write_style(files)
    before = snapshot(".")
    done = cli(*SMALL, "--templates", "style", "-o", f"style/{output}")
    assert (done.exit_code, snapshot(".")) == (2, before)
    assert f"would change the input {output}" in done.stderr


def test_the_example_has_its_logo_and_its_section(examples, undrawn, cli):
    config = examples / "house_style/rocreport.toml"
    assert cli("build", "--config", config, "-o", "report.html").exit_code == 0
    page = Path("report.html").read_text("utf-8")
    assert re.search(r'(?s)<img class="logo" src="data:image/svg.*<section id="monitoring">', page)
