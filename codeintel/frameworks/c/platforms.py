"""The functions that a platform, its linker or its runtime calls by name."""

from codeintel.frameworks.description import EntryPoint, Framework

FRAMEWORK = Framework(
    "a platform",
    entry_points=(
        EntryPoint(
            names="""
                __* *_Handler *_IRQHandler HAL_*Callback HAL_*Msp* vApplication* SystemInit app_main
                _sbrk _read _write _close _fstat _isatty _lseek _exit _kill _getpid
                malloc calloc realloc free yywrap yyerror yylex LLVMFuzzer*
            """,
            kinds="function",
            visible=True,
            perhaps="never called here, but the linker may put it in place of a library's function",
        ),
    ),
    meanings=dict.fromkeys(
        ("wmain", "_tmain", "WinMain", "wWinMain", "DllMain", "LLVMFuzzerTestOneInput"), "entry"
    ),
)
