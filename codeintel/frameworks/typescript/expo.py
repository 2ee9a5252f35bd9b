"""Expo Router takes each file in one folder for a route."""

from codeintel.frameworks.description import EntryPoint, Framework

_FILES = "/app/ src/app/"

FRAMEWORK = Framework("Expo", packages="expo-router", entry_points=(EntryPoint(files=_FILES),))
