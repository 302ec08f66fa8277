"""Sphinx settings. Build with scripts/build_site.py."""

from typing import Any

from docutils import nodes
from latex2mathml.converter import convert
from sphinx.application import Sphinx

project = html_title = "Judging classifiers when one class is rare"
author = "The Rare Class Course authors"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.viewcode"]

nb_execution_mode = "off"  # nbval has checked the stored outputs.
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
default_role = "code"
autodoc_typehints = "none"
autodoc_member_order = "bysource"

html_theme = "sphinx_book_theme"
html_theme_options = {"use_download_button": False, "navbar_persistent": []}
html_show_copyright = html_copy_source = False
html_static_path = ["static"]
html_css_files = ["course.css", "live.css"]
html_js_files = [("live.js", {"defer": "defer"})]
html_math_renderer = "mathml"


def write_mathml(translator: Any, node: nodes.Element) -> None:
    """Browsers draw MathML themselves, so the maths needs no script and no network."""
    display = "block" if isinstance(node, nodes.math_block) else "inline"
    translator.body.append(convert(node.astext(), display=display))
    raise nodes.SkipNode


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("mathml", (write_mathml, None), (write_mathml, None))
