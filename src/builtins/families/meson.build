family_builtins = files()
