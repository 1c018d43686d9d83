"""The page on which a reader who has no token can give it."""

from starlette.responses import HTMLResponse, Response

# What that page needs is the package's own, and says nothing of the corpus.
OPEN_FILES = (
    "/page/icon.svg",
    *(f"/page/styles/{name}.css" for name in ("theme", "base", "controls", "entrance")),
)

_PAGE = """<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta name="color-scheme" content="light dark">
    <title>colldb</title>
    {links}
  </head>
  <body>
    <main class="entrance">
      <h1>This corpus needs a token</h1>
      <p>Ask whoever runs the service for its token, or for the link that holds it. This browser
      will then remember it.</p>
      {problem}
      <form{action}>
        <div class="field">
          <label for="token">Token</label>
          <input id="token" name="token" type="password" required autofocus>
        </div>
        <button class="button primary">Open</button>
      </form>
    </main>
  </body>
</html>
"""
_WRONG = '<p role="alert">That is not the token. It may have been changed.</p>'


def entrance(path: str, *, has_tried: bool) -> Response:
    """Addresses are relative, as a proxy may serve all this in a folder."""
    root = "./" + "../" * (path.count("/") - 1)
    links = (
        f'<link rel="{"stylesheet" if file.endswith(".css") else "icon"}" href="{root}{file[1:]}">'
        for file in OPEN_FILES
    )
    page = _PAGE.format(
        links="\n    ".join(links),
        problem=_WRONG if has_tried else "",
        action="" if path == "/" else f' action="{root}"',  # with none, the view after # is kept
    )
    return HTMLResponse(page, 401)
