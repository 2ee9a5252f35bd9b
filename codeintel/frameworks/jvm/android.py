"""Android, with Compose and Hilt."""

from codeintel.frameworks.description import EntryPoint, Framework

FRAMEWORK = Framework(
    "Android",
    entry_points=(
        EntryPoint(decorators="AndroidEntryPoint HiltAndroidApp JavascriptInterface Keep"),
        EntryPoint(decorators="Preview tooling.preview.Preview*"),
        EntryPoint(bases="*Activity Application android.*Service BroadcastReceiver ContentProvider"),
    ),
    inert_decorators="SuppressLint Composable RequiresApi WorkerThread MainThread UiThread",
    application_plugins="android.application",
)
