"""What tools find by themselves, and the ways in which bundlers load many modules at once."""

from codeintel.frameworks.description import EntryPoint, Framework
from codeintel.languages.typescript.names import Meaning

_FILES = """
    *.config.* *.conf.* *.stories.* *.story.* *.setup.* *.preset.* .*rc.* [gG]ulpfile.* [gG]runtfile.*
    knexfile.* .storybook/ .vitepress/ __mocks__/ migrations/ seeds/ seeders/
"""

FRAMEWORK = Framework(
    "a tool",
    entry_points=(EntryPoint(files=_FILES),),
    meanings={
        "import.meta.glob": Meaning.GLOB,
        "import.meta.globEager": Meaning.GLOB,
        "require.context": Meaning.FOLDER,
    },
)
