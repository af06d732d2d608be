image_builtins = files()
