compiler_sources += files('builtins.c')

embed_source = files('embed.S')
