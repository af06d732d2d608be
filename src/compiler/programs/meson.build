# They are built in the folder above, where scripts and the library look for them.
packer_sources = files('pack.c')
compile_sources = files('compile.c', 'guard.c', 'requests.c')
opt_sources = files('opt.c')
