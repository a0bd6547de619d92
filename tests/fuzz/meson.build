# Not a library target, which would get the sanitizers and be many times larger.
seed_library = custom_target(
  input: 'fixtures/library.c',
  output: 'library.so',
  command: [cc.cmd_array(), '-g', '-shared', '-nostdlib', '-Wl,-z,noseparate-code,-z,norelro', '@INPUT@', '-o', '@OUTPUT@'],
)

fuzz_dep = declare_dependency(
  link_with: static_library(
    'ember-fuzz',
    'ember-fuzz-extremes.c',
    'ember-fuzz-json.c',
    'ember-fuzz-options.c',
    'ember-fuzz-perf.c',
    'ember-fuzz-seeds.c',
    'ember-fuzz-unwind.c',
    'ember-fuzz-use.c',
    'ember-fuzz.c',
    c_args: '-DEMBER_FUZZ_LIBRARY="@0@"'.format(seed_library.full_path()),
    link_depends: seed_library,
    dependencies: [support_dep, pack_dep, stackprof_reports_dep],
  ),
)

test_programs += {
  'damage': {'sources': files('test-damage.c'), 'dependencies': fuzz_dep},
  'limits': {'sources': files('test-limits.c'), 'dependencies': pack_dep, 'timeout': 300},
}

# Only `run`, in this folder, configures a build that can link it.
if '-fsanitize=fuzzer-no-link' in get_option('c_args')
  fuzzer_link_args = ['-fsanitize=fuzzer']
  foreach size : [1, 2, 4, 8]
    fuzzer_link_args += '-Wl,--wrap=__sanitizer_cov_trace_cmp@0@,--wrap=__sanitizer_cov_trace_const_cmp@0@'.format(size)
  endforeach

  executable(
    'fuzzer',
    'fuzzer.c',
    'fuzzer-comparisons.c',
    link_args: fuzzer_link_args,
    dependencies: [support_dep, fuzz_dep],
  )
endif
