"""How the command spells the settings that the library's messages name."""

import pytest
from commands import mijnlieff

from mijnlieff import InputError
from mijnlieff.cli import solve


@pytest.mark.parametrize(
    ("typed", "message", "shown"),
    [
        ("", "choose a smaller `table_mb`", "choose a smaller --table-mb"),
        ("", "try `executor=threads` or `dry_run=True`", "try --executor threads or --dry-run"),
        ("", "`moves`, `argv` and `seed` are no flags of solve", "`moves`, `argv` and `seed` are no flags of solve"),
        ("--table-mb=9", "table_mb: too large", "--table-mb: too large"),
        ("", "table_mb: too large", "table_mb: too large"),
    ],
)
def test_only_the_commands_own_flags_are_spelled_as_flags(monkeypatch, typed, message, shown):
    def refuse(_):
        raise InputError(message)

    monkeypatch.setattr(solve, "run", refuse)
    assert mijnlieff("solve", *typed.split(), status=2).stderr == f"mijnlieff: {shown}\n"
