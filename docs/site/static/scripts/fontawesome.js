// Empty, to replace the theme's 1.5 MB script of this name. Its web font draws the same icons.
