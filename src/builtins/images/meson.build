image_builtins = files('query.cl', 'read.cl', 'write.cl')
