"""Everything between the file system and the linker: what to index, when, and where it is kept."""
