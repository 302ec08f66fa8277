"""The project: a study of their own for each student.

`class_list` reads who is in the class, and `roster` remembers whose study is whose. `handouts`
writes the studies, each with the blank `plan`. For `course grade`, `examining` marks a notebook.
"""
