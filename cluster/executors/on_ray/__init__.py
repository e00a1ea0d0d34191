"""Runs tasks on Ray. The calling process never imports Ray, unless it has started Ray itself:

    caller (executor.py, link.py)               holds the job and writes the results
      └─ supervisor (supervisor.py)             ends everything below once the caller closes, or dies
           └─ driver (driver.py, submitter.py)  calls `ray.init`, and submits the tasks
                └─ Ray's own processes, if the Ray is private: started for this job alone

So the caller's environment and signals are untouched, and it can enforce a deadline on a driver that hangs.
"""
