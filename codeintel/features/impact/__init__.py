"""What a change affects: of named symbols, of a diff, or of a change that is only planned."""
