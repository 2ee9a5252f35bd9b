"""C#'s compiler and the base library of .NET."""

from codeintel.frameworks.description import EntryPoint, Framework
from codeintel.languages.csharp.names import CONSTRUCTS, SCANS

FRAMEWORK = Framework(
    ".NET",
    entry_points=(
        EntryPoint(decorators="Export Generator DiagnosticAnalyzer"),
        EntryPoint(
            decorators="OnSerializ* OnDeserializ* Xml* DataMember ContractInvariantMethod", members="*"
        ),
        # The compiler and the inert bases call these by name.
        EntryPoint(
            members="""
                Dispose DisposeAsync Equals CompareTo Clone GetEnumerator GetAsyncEnumerator MoveNext
                MoveNextAsync Current GetAwaiter GetResult IsCompleted Deconstruct GetPinnableReference
                PrintMembers Slice AppendLiteral AppendFormatted
            """
        ),
        EntryPoint(
            members="ShouldSerialize?* Reset?*",
            kinds="method field",
            perhaps="never called, but frameworks look for methods of such a name",
        ),
    ),
    inert_decorators="""
        Obsolete Serializable NonSerialized Flags AttributeUsage Conditional Debugger* MethodImpl
        DllImport LibraryImport StructLayout FieldOffset MarshalAs UnmanagedFunctionPointer CLSCompliant
        Pure NotNull* MemberNotNull* MaybeNull DoesNotReturn Security* EditorBrowsable
        ExcludeFromCodeCoverage ThreadStatic STAThread Supported* Unsupported* Requires* Category
        Description
    """,
    inert_bases="""
        Object Enum IDisposable IAsyncDisposable IEquatable`1 IComparable* ICloneable EventArgs
    """,
    meanings={"CreateInstance": CONSTRUCTS, "GetTypes": SCANS, "GetExportedTypes": SCANS},
)
