"""rstest, whose tests ask for fixtures by the names of their parameters."""

from codeintel.frameworks.description import Framework

FRAMEWORK = Framework(
    "rstest",
    inert_decorators="fixture once awt timeout case case.*",
    meanings={"rstest": "takes fixtures", "fixture": "takes fixtures"},
)
