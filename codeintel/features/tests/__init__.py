"""Which tests to run for a change: by call chains, by what might reach it, and by observed runs."""
