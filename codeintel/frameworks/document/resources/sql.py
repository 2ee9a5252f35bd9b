"""Files of SQL: schemas, migrations and queries."""

from codeintel.resources.data.sql import in_script
from codeintel.resources.rules import Description, Files

DESCRIPTION = Description((Files("*.sql", in_script),), files=".sql")
