"""Libraries and tools of which little needs to be known."""

from codeintel.frameworks.description import EntryPoint, Framework

FRAMEWORK = Framework(
    "a library",
    entry_points=(
        # Dagger, Guice and event buses
        EntryPoint(decorators="Provides Binds Module Subscribe"),
        # Jackson
        EntryPoint(decorators="JsonCreator JsonValue JsonProperty JsonAnyGetter JsonAnySetter"),
        # Jackson, Jakarta REST and Spring
        EntryPoint(
            members="fromString valueOf",
            visible=True,
            perhaps="never called, but libraries look for a method of this name to convert a string",
        ),
        # Flyway
        EntryPoint(bases="BaseJavaMigration JavaMigration flywaydb.*Callback"),
        # Plugins of the compiler, Maven and Gradle
        EntryPoint(decorators="AutoService Mojo TaskAction"),
        # JMH, Cucumber and JUnit
        EntryPoint(decorators="Benchmark Setup TearDown Given When Then RunWith Suite"),
        EntryPoint(bases="*TestCase"),
    ),
    application_plugins="quarkus-maven-plugin",
    inert_decorators="""
        *Nullable NonNull* Nonnull NotNull NullMarked CheckReturnValue CheckForNull Contract
        CanIgnoreReturnValue VisibleForTesting SuppressFBWarnings GuardedBy Immutable ThreadSafe
        NotThreadSafe Beta Disabled Ignore DisplayName
    """,
)
