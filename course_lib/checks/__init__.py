"""Instant checks for the lessons and exercises."""

from course_lib.checks.session import ask, check, progress

__all__ = ["ask", "check", "progress"]
