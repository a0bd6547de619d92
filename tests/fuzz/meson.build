fuzz_dep = declare_dependency(
  link_with: static_library(
    'ember-fuzz',
    'ember-fuzz-extremes.c',
    'ember-fuzz-seeds.c',
    'ember-fuzz-use.c',
    'ember-fuzz.c',
    dependencies: [support_dep, pack_dep, stackprof_reports_dep],
  ),
)

test_programs += {
  'damage': {'sources': files('test-damage.c'), 'dependencies': fuzz_dep},
  'limits': {'sources': files('test-limits.c'), 'dependencies': pack_dep, 'timeout': 300},
}

# Only `run`, in this folder, configures a build that can link it.
if '-fsanitize=fuzzer-no-link' in get_option('c_args')
  executable('fuzzer', 'fuzzer.c', link_args: '-fsanitize=fuzzer', dependencies: [support_dep, fuzz_dep])
endif
