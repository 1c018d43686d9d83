"""Languages' codes, as BCP 47 and gettext write them: fr, fr-CA, zh-Hant, pt_BR, sr@latin."""

import re
from functools import lru_cache

CODE = re.compile(r"(?:[A-Za-z]{2,3}|[xX](?=-))([-_@][A-Za-z0-9]{1,8}){0,4}")


@lru_cache(maxsize=1000)
def parts(code: str) -> tuple[str, ...]:
    """In lower case, and with en for eng."""
    language, *rest = re.split("[-_@]", code.strip().lower())
    if re.fullmatch("[a-z]{3}", language):
        import langcodes

        usual = langcodes.Language.get(language).prefer_macrolanguage().language or ""
        language = usual if len(usual) == 2 else language
    return language, *rest


def base(code: str) -> str:
    """The language whose word rules serve it. That of a private code, x-..., is undetermined."""
    return "und" if parts(code)[0] == "x" else parts(code)[0]


def well_written(code: str) -> str:
    """In the usual letter case: en-US, zh-Hant."""

    def cased(part: re.Match[str]) -> str:
        return part[0].upper() if len(part[0]) == 2 else part[0].title()

    code = code.lower()
    return (
        code
        if code[:2] == "x-"
        else re.sub("(?<=[-_])(?:[a-z]{4}|[a-z]{2})(?![a-z0-9])", cased, code)
    )


def is_registered(code: str) -> bool:
    import langcodes

    return bool(CODE.fullmatch(code)) and langcodes.tag_is_valid(parts(code)[0])


def is_common(code: str) -> bool:
    """Whether its language has two letters. Nearly any three letters are some language's."""
    return bool(re.match("(?i)[a-z]{2}(?![a-z])", code)) and is_registered(code)


def _likely(code: str) -> tuple[str | None, str | None]:
    """Its script and its region, where it names none those that most of its speakers have."""
    import langcodes

    try:
        full = langcodes.Language.get(
            code.replace("@latin", "-Latn").replace("@", "-x-")
        ).maximize()
    except ValueError:
        return None, None
    return full.script, full.territory


def share_a_script(code: str, other: str) -> bool:
    return _likely(code)[0] == _likely(other)[0]


def is_variety(code: str, of: str) -> bool:
    """As fr-CA is of fr. But fr-FR is only another way to write fr."""
    if len(parts(code)) <= len(parts(of)):
        return False
    usual = "PT" if base(of) == "pt" else _likely(of)[1]  # in software, Brazil's is always pt-BR
    return "@" in code or _likely(code)[1] != usual
