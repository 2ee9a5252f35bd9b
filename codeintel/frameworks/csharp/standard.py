"""The language's own library."""

from codeintel.frameworks.description import EntryPoint, Framework

FRAMEWORK = Framework(
    "a library",
    entry_points=(
        EntryPoint(
            decorators="""
            ApiController Controller Route Http* AcceptVerbs Function FunctionName LambdaFunction
            JSInvokable Export Benchmark GlobalSetup GlobalCleanup Binding Given When Then TestFixture
            TestClass SetUpFixture CollectionDefinition Generator DiagnosticAnalyzer Cmdlet WebMethod
            OperationContract ServiceContract McpServerTool MenuItem RuntimeInitializeOnLoadMethod
            InitializeOnLoad* UsedImplicitly PublicAPI
        """
        ),
        EntryPoint(
            members="*",
            decorators="""
            OnSerializ* OnDeserializ* OnError Json* Xml* DataMember Key Column Parameter Inject
            BindProperty RelayCommand ObservableProperty SerializeField ContractInvariantMethod
        """,
        ),
        EntryPoint(
            bases="""
            Controller ControllerBase ApiController PageModel ViewComponent TagHelper Hub Hub`1
            ComponentBase Migration ModelSnapshot HttpApplication MonoBehaviour ScriptableObject
        """
        ),
        # The compiler, ASP.NET Core and the inert bases call these by name.
        EntryPoint(
            members="""
            Dispose DisposeAsync Equals CompareTo Clone GetEnumerator GetAsyncEnumerator MoveNext
            MoveNextAsync Current GetAwaiter GetResult IsCompleted Deconstruct GetPinnableReference
            PrintMembers Slice Invoke InvokeAsync Configure ConfigureServices BindAsync TryParse
            CreateHostBuilder CreateWebHostBuilder
        """
        ),
    ),
    inert_decorators="""
            Obsolete Serializable NonSerialized Flags AttributeUsage Conditional Debugger* MethodImpl
            DllImport LibraryImport StructLayout FieldOffset MarshalAs UnmanagedFunctionPointer
            CLSCompliant Pure NotNull* MemberNotNull* MaybeNull DoesNotReturn CanBeNull Security*
            EditorBrowsable ExcludeFromCodeCoverage ThreadStatic STAThread Supported* Unsupported*
            Requires* Category Description Ignore Trait
        """,
    inert_bases="""
            Object Enum IDisposable IAsyncDisposable IEquatable`1 IComparable* ICloneable EventArgs
        """,
)
