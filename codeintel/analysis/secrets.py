"""The files whose text stays out of an answer, since that is handed to other people and to models."""

import re
from typing import Final

from codeintel.languages import is_configuration

# Words such as "secret" count only in the names of data files, so that no code is kept from the reviewer.
_SECRET: Final = r"""(?ix)(^|/)(
    \.env(rc|[._-][\w.-]+)? | [^/]+\.(env|pem|key|p8|ppk|tfvars|tfstate(\.backup)?)
  | id_(rsa|dsa|ecdsa|ed25519)([_-][\w-]+)? | credentials | kubeconfig
  | \.(netrc|pgpass|pypirc|npmrc|git-credentials|htpasswd|my\.cnf|secrets?|dev\.vars)
  | ([^/]*[._-])?(secrets?|credentials|service[_-]?account(key)?|env|tfvars|local\.settings|settings\.local)
    ([._-][^/]*)?\.(json|ya?ml|toml|ini|properties)
)$"""
_SHARED: Final = r"[._-](example|sample|template|dist)(\.(json|ya?ml|toml))?$|^\.github/workflows/"


def may_hold_secrets(path: str) -> bool:
    """By its name. Not even a diff of it is shown, as a diff takes in untracked files."""
    return re.search(_SECRET, path) is not None and not re.search(_SHARED, path)


def may_be_quoted(path: str) -> bool:
    """In any configuration file, a value may be a secret."""
    return not (is_configuration(path) or may_hold_secrets(path))
