"""Libraries and tools of which little needs to be known."""

from codeintel.frameworks.description import EntryPoint, Framework
from codeintel.languages.csharp.names import CONSTRUCTS, SCANS

FRAMEWORK = Framework(
    "a library",
    entry_points=(
        # Cloud functions, PowerShell, WCF and MCP
        EntryPoint(
            decorators="""
                Function FunctionName LambdaFunction Cmdlet OperationContract ServiceContract
                McpServerTool
            """
        ),
        # BenchmarkDotNet, SpecFlow and the test frameworks
        EntryPoint(
            decorators="""
                Benchmark GlobalSetup GlobalCleanup Binding Given When Then TestFixture TestClass
                SetUpFixture CollectionDefinition
            """
        ),
        # JetBrains' annotations
        EntryPoint(decorators="UsedImplicitly PublicAPI"),
        # JSON serialisers and the MVVM Toolkit
        EntryPoint(decorators="Json* OnError RelayCommand ObservableProperty", members="*"),
        # MVC, MVVM, plugin hosts and message buses
        EntryPoint(
            names="*Controller *ViewComponent *ViewModel *Plugin *Module *Handler *Consumer Startup*",
            kinds="class",
            visible=True,
            perhaps="never named, but frameworks look for classes of such a name",
        ),
        EntryPoint(
            members="Handle HandleAsync",
            kinds="method field",
            perhaps="never called, but frameworks look for methods of such a name",
        ),
    ),
    inert_decorators="CanBeNull Ignore Trait",
    # Containers such as Autofac and Scrutor, and whatever registers all of an assembly's handlers
    meanings={"RegisterType": CONSTRUCTS, "Scan": SCANS, "*FromAssembl*": SCANS, "*RegisterAssembl*": SCANS},
)
