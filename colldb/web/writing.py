"""A worker's part in keeping a user's work: the change itself."""

from contextlib import closing

import colldb
from colldb.build.annotating import Code, set_codes
from colldb.build.opening import allowance_of, in_language
from colldb.options import Resources
from colldb.store import replacing
from colldb.store.confinement import is_plain_filter
from colldb.store.database import Database
from colldb.web.library import Refusal
from colldb.web.messages import Service, Write


def _annotate(write: Write, service: Service) -> None:
    given, options = write.given, service.options
    with closing(Database.at(write.file, allowance_of(options))) as database:
        side = in_language(database, given["lang"] or options.lang)
        if given["drop"]:
            colldb.Corpus(side).annotate(given["kind"], drop=True)
            return
        with side.writing() as session:
            set_codes(session, given["kind"], [Code(**row) for row in given["rows"]])


def _subcorpus(write: Write, service: Service) -> None:
    name, condition, drop = (write.given[key] for key in ("name", "condition", "drop"))
    # Even where clients may send SQL: that is confined, and a write cannot be.
    if (condition or "").strip() and not is_plain_filter(condition, "condition"):
        raise Refusal(
            403,
            "Here a named subcorpus may only compare columns with values. For any other condition, "
            "use `colldb subcorpus`.",
        )
    colldb.subcorpus(write.file, name, condition, drop=drop, **service.options.given(Resources))


def store(write: Write, service: Service) -> None:
    with replacing.in_place():
        {"annotate": _annotate, "subcorpus": _subcorpus}[write.command](write, service)
