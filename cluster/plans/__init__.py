"""One plan for each kind of job: what to search next, given what is known."""
