math_builtins = files()
