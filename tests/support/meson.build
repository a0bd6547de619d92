support_args = [
  '-DEMBER_TEST_SOURCE_DIR="@0@"'.format(meson.project_source_root() / 'tests'),
  '-DEMBER_TEST_CLI="@0@"'.format(meson.project_build_root() / 'src' / 'cli' / 'emberline-cli'),
]

support_lib = static_library('ember-test', 'ember-test-events.c', 'ember-test.c', c_args: support_args, dependencies: session_dep)

support_dep = declare_dependency(
  link_with: support_lib,
  include_directories: '.',
  compile_args: support_args,
  dependencies: session_dep,
)
