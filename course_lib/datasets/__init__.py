"""Data for the lessons: real patients and flights, and simulated patients."""

from course_lib.datasets.bundled import Dataset, article_simulation, load
from course_lib.datasets.simulation import Simulated, simulate_patients

__all__ = ["Dataset", "Simulated", "article_simulation", "load", "simulate_patients"]
