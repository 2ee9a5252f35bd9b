"""The Unity game engine."""

from codeintel.frameworks.description import EntryPoint, Framework

FRAMEWORK = Framework(
    "Unity",
    entry_points=(
        EntryPoint(decorators="MenuItem RuntimeInitializeOnLoadMethod InitializeOnLoad*"),
        EntryPoint(decorators="SerializeField", members="*"),
        EntryPoint(bases="MonoBehaviour ScriptableObject"),
        EntryPoint(
            bases="*MonoBehaviour*",
            members="*",
            kinds="method field",
            perhaps="never called, but Unity sends messages to methods by name",
        ),
    ),
)
