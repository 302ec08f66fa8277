from course_tools import app

app(prog_name="course")
