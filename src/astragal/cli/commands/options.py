"""Flags that several commands take."""

import click

from astragal import api
from astragal.cli.usage import not_blank, value_option, whole_number

# Without -h, which click would find inside -2d20kh1.
NOTATION = {"ignore_unknown_options": True, "help_option_names": ["--help"]}
json_flag = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")
database_option = value_option(
    "--database", metavar="URL", help="Where campaigns are kept.", read=not_blank("--database")
)
rules_option = value_option(
    "--rules",
    metavar="FILE",
    help="Play by the house rules in this file.",
    read=not_blank("--rules"),
)
depth_option = value_option(
    "--depth",
    metavar="N",
    help=f"How many times a die may explode; {api.DEPTH} unless given.",
    read=whole_number("--depth", "a whole number, 0 or more"),
)
workers_option = value_option(
    "--workers",
    metavar="N",
    help="Use at most this many cores; all unless given.",
    read=whole_number("--workers", "a whole number from 1 to 1024", range(1, 1025)),
)
