"""A `mijnlieff explore` of the test's own."""

import contextlib

from commands import begin


@contextlib.contextmanager
def exploring(*args, port=0, **options):
    """Its process and its address."""
    with begin("explore", *args, "--no-browser", "--port", port, **options) as server:
        try:
            yield server, server.stdout.readline().split()[-1]
        finally:
            server.terminate()
