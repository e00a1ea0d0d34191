"""Check that an m,n,k game is a draw, with a short checker that shares no code with the solver.

python scripts/check_breaker.py 8 8 5
"""

import argparse
import sys
import time

from breaker_check.adviser import advise, new_adviser
from breaker_check.checker import Unproved, check

from mijnlieff import InputError

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sizes", type=int, nargs=3, metavar="N", help="the columns, the rows, and how many in a row")
    parser.add_argument("--table-mb", type=int, default=512, help="the size of the solver's table, in MB")
    arguments = parser.parse_args()
    try:
        for move, positions in check(*arguments.sizes, advise, new_adviser(*arguments.sizes, arguments.table_mb)):
            print(f"{move} is answered: {positions:,} positions and {time.process_time():.0f} s so far", flush=True)
    except InputError as error:
        parser.error(str(error))
    except Unproved:
        sys.exit("Not checked: the solver gave no valid defence by blocking alone. The game may still be a draw.")
    print("Checked: either player can block every line, so the game is a draw.")
