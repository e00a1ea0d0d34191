"""Runs tasks on Ray. Unless the caller has a Ray of its own, it never imports it:

    caller (executor.py, link.py)               the plan and the run's folder
      └─ supervisor (supervisor.py)             ends everything below once the caller closes, or dies
           └─ driver (driver.py, submitter.py)  calls `ray.init`, and submits the tasks
                └─ a private Ray's processes

So the caller's environment and signals are untouched, and it can enforce a deadline on a driver that hangs.
"""
