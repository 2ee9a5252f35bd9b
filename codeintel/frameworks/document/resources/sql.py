"""Files of SQL: schemas, migrations and queries."""

from codeintel.resources.data.rules import sql_script
from codeintel.resources.rules import Description, Files

DESCRIPTION = Description((Files("*.sql *.SQL", sql_script),), files=".sql .SQL")
