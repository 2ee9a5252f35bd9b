"""Lombok, which generates accessors, constructors and builders."""

from codeintel.frameworks.description import Framework
from codeintel.languages.java.names import GENERATES_MEMBERS

FRAMEWORK = Framework("Lombok", inert_decorators="lombok.*", meanings={"lombok": GENERATES_MEMBERS})
