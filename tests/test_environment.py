"""environment.yml and pyproject.toml must ask for the same packages."""

import tomllib

import yaml
from course_files import ROOT


def test_the_conda_route_installs_what_the_pip_route_does():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    listed = [*project["dependencies"], *extras["instructor"], *extras["test"]]
    listed.remove(f"{project['name']}[instructor]")
    # Where the test extra has tighter bounds for a package, they come last and count.
    wanted = {*{line.partition(">")[0]: line for line in listed}.values()}

    environment = yaml.safe_load((ROOT / "environment.yml").read_text(encoding="utf-8"))
    python, *packages, pip, the_course = environment["dependencies"]
    assert python == f"python{project['requires-python']}"
    assert {name.replace("matplotlib-base", "matplotlib") for name in packages} == wanted
    assert (pip, the_course) == ("pip", {"pip": ["-e ."]})
    assert environment["channels"] == ["conda-forge", "nodefaults"]
