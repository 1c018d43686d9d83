"""Every option, declared once. A field is a Python keyword and a command-line flag."""

# ruff: noqa: F403 (all that these modules declare is used from here)
from colldb.options.commands import *
from colldb.options.declaration import *
from colldb.options.groups import *
from colldb.options.sources import *
