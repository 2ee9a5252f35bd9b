"""Next.js finds routes and hooks by their paths."""

from codeintel.frameworks.description import EntryPoint, Framework

_IN_APP = """
    page layout route loading error global-error not-found template default forbidden unauthorized sitemap
    robots manifest icon apple-icon opengraph-image twitter-image
"""
_PATHS = ["pages/", "middleware.*", "proxy.*", "instrumentation*.*", "mdx-components.*"]
_PATHS += [f"app/**/{name}.*" for name in _IN_APP.split()]
_FILES = tuple(root + path for root in ("/", "/src/") for path in _PATHS)

FRAMEWORK = Framework("Next.js", packages="next", entry_points=(EntryPoint(files=_FILES),))
