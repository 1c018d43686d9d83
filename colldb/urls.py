"""A database's URL, and how it is shown without its password."""

import os
import re
from pathlib import PurePath
from typing import NamedTuple, TypeGuard
from urllib.parse import quote, unquote, unquote_plus

_SCHEME = r"[A-Za-z]\w+(?:\+\w+)?"
# People leave @, / and ? in a password unescaped. So it ends only where a host can follow.
_URL = re.compile(
    rf"(?P<scheme>{_SCHEME})://"
    r"(?:(?P<user>[^:/?]*?)(?::(?P<password>.*?))?@)??"
    r"(?P<host>(?:\[[\w:.%]*\]|[^:/?@;=]*)(?::\d*)?)(?:/(?P<database>[^?@;=]*))?"
    r"(?:\?(?P<query>[\w.-]+=.*|))?",
    re.DOTALL,
)
_OF_A_FILE = re.compile(r"(?i)(?:sqlite3?|sqlite\+pysqlite|duckdb):///(?:file:)?([^?]*)")
# A `Path` makes one slash of the two.
_IN_TEXT = re.compile(rf"\b({_SCHEME}://?[^\s:/]*):(?:\S{{0,500}}|(?!\d+\b)[^\n/@]{{0,80}})@")
_WITHOUT_SCHEME = re.compile(r"(?<!\S)([\w.-]+):[^\s/]{1,500}@(?=[\w.-]+(?::\d+)?/)")
# As libpq and ODBC take them: host=db password=x, or Server=db;Pwd=x.
_CONNECTS = re.compile(r"(?i)\b(?:host|hostaddr|dbname|user|server|database|dsn|uid|user id)=")
_SETTING = re.compile(r"(?i)\b((?:password|passwd|pwd)=)(?:'+[^']*'+|\{[^}]*\}|[^\s;&']+)")
_PARAMETER = re.compile(r"(?i)([?&;]\w*(?:password|passwd|pwd|secret|token|odbc_connect)=)[^\s&]+")
_HARMLESS = {
    *("host", "port", "user", "dbname", "service", "sslmode", "options"),
    *("driver", "charset", "connect_timeout"),
}


class Url(NamedTuple):
    """The parts as they were written. The password is not among them."""

    scheme: str
    user: str
    host: str
    database: str

    def __str__(self) -> str:
        return f"{self.scheme}://{self.user}{'@' * bool(self.user)}{self.host}/{self.database}"


def is_url(source: object) -> TypeGuard[str]:
    return isinstance(source, str) and bool(re.match(f"{_SCHEME}://", source))


def file_of(url: str) -> str | None:
    """The path in a URL of SQLite or DuckDB."""
    return found[1] if (found := _OF_A_FILE.match(url)) else None


def parts(url: str) -> Url | None:
    """None if there is no telling which part is the password."""
    found = _URL.fullmatch(url)
    return Url(*(found[name] or "" for name in Url._fields)) if found else None


def private_parts(url: str) -> tuple[str | None, str]:
    """The password and the query string, as they were written."""
    found = _URL.fullmatch(url)
    return (found["password"], found["query"] or "") if found else (None, "")


def shown(source: object) -> str:
    """A path as it is. A URL without its password and its query string, which may hold another;
    and without its folders, if it is that of a file."""
    if not is_url(source):
        return without_passwords(str(source))
    scheme = source.partition(":")[0]
    if (path := file_of(source)) is not None:
        return f"{scheme}:///{PurePath(path).name}"
    return str(parts(source) or f"{scheme}://...")


def for_a_command(url: str) -> str:
    """`shown`, with the parameters that say where and how to connect, and hold no path."""
    pairs = (pair.partition("=") for pair in private_parts(url)[1].split("&"))
    kept = [f"{name}={v}" for name, _, v in pairs if name in _HARMLESS and "/" not in unquote(v)]
    return f"{shown(url)}?{'&'.join(kept)}" if kept else shown(url)


def without_passwords(text: str) -> str:
    """For any message, as a URL or a connection string may have been given where none belongs."""
    if ":/" in text:
        text = _PARAMETER.sub(r"\1***", _IN_TEXT.sub(r"\1:***@", text))
    if _CONNECTS.search(text):
        text = _SETTING.sub(r"\1***", text)
    return _WITHOUT_SCHEME.sub(r"\1:***@", text)


def scrubbed(text: str, url: str) -> str:
    """What a driver said, less all that may be secret in a URL, however it is spelt."""
    password, query = private_parts(url)
    pairs = (pair.partition("=") for pair in query.split("&"))
    written = [password or "", *(value for name, _, value in pairs if name not in _HARMLESS)]
    secrets = {os.environ.get("PGPASSWORD", ""), *written}
    for secret in {decode(each) for each in written for decode in (unquote, unquote_plus)}:
        secrets |= {secret, quote(secret, safe=""), repr(secret)[1:-1]}
        secrets.update(re.findall(r"(?i)(?:pwd|password)\s*=\s*['{]?([^;'}]+)", secret))
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        # To blot a short one out of the middle of words would give it away.
        pattern = rf"(?<![a-z]){re.escape(secret)}(?![a-z])"
        text = re.sub(pattern, "***", text) if len(secret) < 8 else text.replace(secret, "***")
    return without_passwords(text)
