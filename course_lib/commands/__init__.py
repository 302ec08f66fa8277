"""Installed `course` scripts point here. The command itself is in `course_tools`."""

from course_tools import app

__all__ = ["app"]
