"""SQL in strings, for any driver."""

from codeintel.resources.data.rules import SQL_STRINGS
from codeintel.resources.rules import Description

DESCRIPTION = Description((SQL_STRINGS,))
