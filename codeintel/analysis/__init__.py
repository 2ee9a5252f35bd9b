"""What the graph says of some symbols: who uses them, in plain sight or implicitly, and at what risk."""
