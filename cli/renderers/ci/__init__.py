"""The formats that CI services read. Each is written once, from the `Annotation`s of any report."""
