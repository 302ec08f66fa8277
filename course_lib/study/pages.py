"""The templates of the brief and of what `hand_in` shows."""

import jinja2

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("course_lib.study"),
    autoescape=jinja2.select_autoescape(),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
)
TEMPLATES.filters["count"] = "{:,}".format
