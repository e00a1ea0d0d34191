"""A routine that lasts as long as a test needs, and uses no processor meanwhile. Nodes get a copy of this module."""

import os
import time

from mijnlieff.base.stopping import raise_if_stopped
from mijnlieff.jobs.task import Routine


class Waiting(Routine):
    """Its question is the path of a file. Once that exists, it answers with the position's moves.

    As it begins to wait, it makes a file beside that one, named with its process's id.
    """

    kernels = "waiting"

    def __init__(self, game, table_mb):
        self.game = game

    def search(self, position, gate):
        gate.with_name(str(os.getpid())).touch()
        while not gate.exists():
            raise_if_stopped()
            time.sleep(0.05)
        return position.text
