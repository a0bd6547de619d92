# The test reads its own executable.
test_programs += {
  'symbols': {
    'sources': files('test-symbols.c'),
    'dependencies': declare_dependency(compile_args: '-g', link_args: ['-Wl,--build-id', '-ldl']),
  },
}
test_programs += {'address-space': {'sources': files('test-address-space.c')}}
test_programs += {'cfi': {'sources': files('test-cfi.c')}}
