"""What pip builds with: a wheel that is already built if there is one, and otherwise CMake."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path
from typing import Any

import prebuilt

CMAKE_BACKEND = "scikit_build_core.build"


def get_requires_for_build_wheel(config_settings: Any = None) -> Any:
    return import_module(CMAKE_BACKEND).get_requires_for_build_wheel(config_settings)


def build_wheel(wheel_directory: str, config_settings: Any = None, metadata_directory: str | None = None) -> Any:
    if wheel := prebuilt.fetch(Path(wheel_directory)):
        return wheel.name
    return import_module(CMAKE_BACKEND).build_wheel(wheel_directory, config_settings, metadata_directory)


def build_sdist(sdist_directory: str, config_settings: Any = None) -> Any:
    return import_module(CMAKE_BACKEND).build_sdist(sdist_directory, config_settings)
