# Built alike in every build: a sanitizer's own use of ptrace would fail under the recorder's.
subject = executable(
  'subject',
  'subject.c',
  dependencies: dependency('threads'),
  override_options: ['b_sanitize=none', 'b_coverage=false', 'optimization=1', 'debug=true'],
)

test_programs += {
  'recorder': {
    'sources': files('test-recorder.c', '../cli/ember-cli-test.c'),
    'dependencies': [
      export_dep,
      json_glib_dep,
      declare_dependency(
        include_directories: '../cli',
        compile_args: '-DEMBER_TEST_SUBJECT="@0@"'.format(subject.full_path()),
      ),
    ],
    'depends': subject,
  },
}
