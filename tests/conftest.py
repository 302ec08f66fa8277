"""Settings for the whole test run."""

import os
import tempfile

from hypothesis import HealthCheck, settings
from jupyter_core.utils import ensure_event_loop

# The same examples each run, on any machine.
settings.register_profile(
    "course",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
# To hunt for bugs with fresh examples: pytest tests/core --hypothesis-profile=search
settings.register_profile(
    "search", settings.get_profile("course"), derandomize=False, max_examples=1000
)
settings.load_profile("course")


def pytest_configure(config):
    # xdist would start with the files that hold most tests, and leave one worker alone at the end
    # with a few long ones. In the order of `testpaths`, the short notebooks come last.
    config.option.loadscopereorder = False
    # Jupyter keeps the first loop that it makes, and pyzmq warns about Windows's default one.
    ensure_event_loop(prefer_selector_loop=True)
    os.environ["PYTHONIOENCODING"] = "utf-8"  # As the tests read a pipe. Windows's default differs.
    data = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    config.add_cleanup(data.cleanup)
    os.environ["JUPYTER_DATA_DIR"] = data.name  # `course start` signs its copies there.
    if config.getoption("numprocesses", None):
        os.environ.setdefault("OMP_NUM_THREADS", "1")  # The workers already fill the cores.
    if config.option.nbval and os.environ.pop("PYTHONDONTWRITEBYTECODE", None):
        # Every kernel would compile its imports anew. Let them share a cache that is thrown away.
        cache = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        config.add_cleanup(cache.cleanup)
        os.environ["PYTHONPYCACHEPREFIX"] = cache.name
