"""React Email builds each file in one folder."""

from codeintel.frameworks.description import EntryPoint, Framework

FRAMEWORK = Framework("React Email", packages="react-email", entry_points=(EntryPoint(files="emails/"),))
