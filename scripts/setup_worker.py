"""Start a worker in its runtime environment, on a node from `nodes.py`.

Ray's own script of this name does the same, but first imports all of Ray, as the worker then does again.
"""

import argparse
import json
import os
import shlex
import sys

parser = argparse.ArgumentParser()
parser.add_argument("--serialized-runtime-env-context", dest="context", type=json.loads, default={})
parser.add_argument("--language")

if __name__ == "__main__":
    args, worker = parser.parse_known_args()
    command = " ".join([*args.context.get("command_prefix", []), "exec", shlex.join([sys.executable, *worker])])
    os.execvpe("bash", ["bash", "-c", command], os.environ | args.context.get("env_vars", {}))
