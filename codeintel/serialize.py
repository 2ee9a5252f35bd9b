"""The Python API's way to turn a result into the JSON that the command prints."""

from codeintel.model.serialize import to_json

__all__ = ["to_json"]
