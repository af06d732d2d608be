sub_group_builtins = files('arithmetic.cl', 'block_access.cl', 'exchange.cl', 'ids.cl', 'vote.cl')
