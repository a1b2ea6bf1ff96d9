"""What Wine cannot do, though Windows can."""

import ctypes
import shutil
import sys

import pytest

IS_WINE = sys.platform == "win32" and hasattr(ctypes.WinDLL("ntdll"), "wine_get_version")

opens_a_workbook = pytest.mark.skipif(IS_WINE, reason="Wine 8 lacks a DLL that calamine needs")
needs_a_memory_cap = pytest.mark.skipif(IS_WINE, reason="Wine enforces no cap on a job's memory")


def copy_folder(source, target):
    """`copy2`, the default, crashes Wine 8."""
    return shutil.copytree(source, target, copy_function=shutil.copy)
