loader_sources += files(
  'ember-address-space.c',
  'ember-build-id.c',
  'ember-cfi.c',
  'ember-demangle.c',
  'ember-dwarf-prefetch.c',
  'ember-dwarf-scopes.c',
  'ember-dwarf-sections.c',
  'ember-dwarf.c',
  'ember-elf-symbols.c',
  'ember-elf.c',
  'ember-jit.c',
  'ember-nm.c',
  'ember-symbol-files.c',
  'ember-symbol-table.c',
  'ember-symbolizer.c',
  'ember-unwind.c',
)
loader_deps += [dependency('libdw'), dependency('libelf'), cc.find_library('iberty')]

# Distributions disagree on where this header goes.
if cc.has_header('libiberty/demangle.h')
  loader_deps += declare_dependency(compile_args: '-DEMBER_HAVE_LIBIBERTY_FOLDER')
endif
