"""C and C++, read with no build and no preprocessor."""
