"""`mijnlieff count`: repeats the published search, and counts the games that it reaches."""

import argparse

from mijnlieff.cluster.jobs import count_job

from .config import add_run_arguments, read_config
from .launch import launch


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_run_arguments(parser)


def run(args: argparse.Namespace) -> int:
    config = read_config(args)
    return launch(count_job(config.game()), config.settings, args)
