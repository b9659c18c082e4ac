"""Imports the user's source, and tells the user's own files from installed packages."""

from __future__ import annotations

import hashlib
import importlib.machinery as machinery
import importlib.util
import os
import pathlib
import platform
import site
import sys
import sysconfig
from types import ModuleType
from typing import Any, NoReturn


def folders(*paths: str) -> tuple[str, ...]:
    return tuple(os.path.join(os.path.realpath(path), "") for path in paths)


PACKAGES = folders(*site.getsitepackages(), site.getusersitepackages())
INSTALLED = PACKAGES + folders(sysconfig.get_path("stdlib"), os.path.dirname(__file__))


def is_under(path: str, places: tuple[str, ...]) -> bool:
    return folders(path)[0].startswith(places)


def is_installed(path: str) -> bool:
    return is_under(path, INSTALLED) or "site-packages" in path.split(os.sep)


class SourceLoader(machinery.SourceFileLoader):
    """Uses no cached bytecode, which misses an edit that keeps a file's size and second."""

    def path_stats(self, path: str) -> NoReturn:
        raise OSError


def find_own_modules(folder: str) -> machinery.FileFinder:
    if is_installed(folder) or not os.path.isdir(folder or "."):
        raise ImportError
    extensions = (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES)
    return machinery.FileFinder(folder, extensions, (SourceLoader, machinery.SOURCE_SUFFIXES))


def module_files() -> dict[str, str]:
    """Reads each module's dictionary, since some modules make up any attribute."""
    modules = [item for item in list(sys.modules.items()) if isinstance(item[1], ModuleType)]
    files = {
        name: object.__getattribute__(each, "__dict__").get("__file__") for name, each in modules
    }
    return {name: file for name, file in files.items() if isinstance(file, str)}


class Sources:
    """The sources that this process has imported."""

    def __init__(self) -> None:
        self.modules: dict[str, ModuleType] = {}
        self.folder = ""
        self.known: set[str] = set()  # the modules from before the first source

    def enter(self, folder: str) -> None:
        """As for a script, imports start beside the source. Two folders may use the same names."""
        if self.folder:
            for name, file in module_files().items():
                if name not in self.known and is_under(file, folders(self.folder)):
                    del sys.modules[name]
        else:
            self.known = set(sys.modules)
            sys.path_hooks.insert(0, find_own_modules)
            for path in [each for each in sys.path_importer_cache if not is_installed(each)]:
                del sys.path_importer_cache[path]
        self.folder = folder
        sys.path.insert(0, folder)

    def load(self, source: str) -> ModuleType:
        path = os.path.join(os.getcwd(), source)
        if path not in self.modules:
            if os.path.dirname(path) != self.folder:
                self.enter(os.path.dirname(path))
            name = os.path.splitext(os.path.basename(path))[0]
            if name in sys.modules:
                name = f"ksweep_source_{len(self.modules)}"
            loader = SourceLoader(name, path)
            spec: Any = importlib.util.spec_from_file_location(name, path, loader=loader)
            module = sys.modules[name] = importlib.util.module_from_spec(spec)
            loader.exec_module(module)
            self.modules[path] = module
        return self.modules[path]


class Dependencies:
    """Watches the rest of the process's life for the user's modules, and the files they read."""

    def __init__(self, source: str) -> None:
        self.near = folders(".", os.path.dirname(source))
        self.on_path = folders(*sys.path)
        self.known = set(sys.modules)
        self.opened: set[str] = set()
        sys.addaudithook(self.note)

    def note(self, event: str, details: tuple[Any, ...]) -> None:
        is_read = event == "ctypes.dlopen" or (event == "open" and not details[2] & os.O_ACCMODE)
        if is_read and isinstance(details[0], (str, bytes, os.PathLike)):
            self.opened.add(os.path.abspath(os.fsdecode(details[0])))

    def files(self) -> list[str]:
        """A file that moves with the experiment gets a relative path."""
        modules = {file for name, file in module_files().items() if name not in self.known}
        near = [file for file in list(self.opened) if is_under(file, self.near)]
        data = {file for file in near if not os.path.basename(file).startswith(".")}
        return sorted(
            os.path.relpath(file)
            if is_under(file, self.near) or not is_under(file, self.on_path)
            else file
            for file in modules | data
            if os.path.isfile(file) and not is_installed(file)
        )


def hash_of_files(files: list[str]) -> str:
    contents = b"\0".join(pathlib.Path(file).read_bytes() for file in files)
    return hashlib.sha256(contents).hexdigest()[:16]


def interpreter_version() -> str:
    return f"Python {platform.python_version()}"


def package_versions() -> list[str]:
    found = {
        name: vars(sys.modules[name]).get("__version__")
        for name, file in module_files().items()
        if "." not in name and name[0] != "_" and (is_under(file, PACKAGES) or "-packages" in file)
    }
    return [f"{name} {found[name]}" for name in sorted(found) if isinstance(found[name], str)]
