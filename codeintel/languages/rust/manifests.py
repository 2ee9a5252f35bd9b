"""What a Cargo.toml says of its package."""

import posixpath

from codeintel.languages.manifests import parsed, table

_DEPENDENCIES = ("dependencies", "dev-dependencies", "build-dependencies")


class Manifest:
    def __init__(self, folder: str, text: str) -> None:
        try:
            data = parsed("Cargo.toml", text.lstrip("\ufeff"))
        except ValueError:
            data = {}  # so the package has Cargo's default layout
        library = table(data, "lib")
        self.data = data
        self.folder = folder
        self.package = str(table(data, "package").get("name", ""))
        self.crate = str(library.get("name", self.package)).replace("-", "_")
        self.library = posixpath.normpath(posixpath.join(folder, str(library.get("path", "src/lib.rs"))))
        self.renamed: dict[str, str] = {}  # the packages that it knows by other names than their own
        self.dependencies: set[str] = set()
        for holder in (data, table(data, "workspace"), *table(data, "target").values()):
            for section in _DEPENDENCIES:
                listed = table(holder, section)
                self.dependencies.update(listed)
                for name in listed:
                    if package := table(listed, name).get("package"):
                        self.renamed[name.replace("-", "_")] = str(package)
