"""What the runtimes of Java, Python, Lua and Ruby look up in a shared library."""

from codeintel.frameworks.description import EntryPoint, Framework

FRAMEWORK = Framework(
    "another language", entry_points=(EntryPoint(names="Java_* JNI_On* PyInit_* luaopen_* Init_*"),)
)
