"""Laravel."""

from codeintel.frameworks.description import EntryPoint, Framework

FRAMEWORK = Framework("Laravel", entry_points=(EntryPoint(bases="*Migration ServiceProvider Command"),))
