"""A view turns one kind of result into a document (see `document.py`), which any format can print."""
