# Each folder is a library that sees only those above it in this list.
foreach folder : ['base', 'model', 'io', 'io/json', 'loaders', 'recorder', 'analysis', 'render', 'session', 'export', 'cli']
  subdir(folder)
endforeach

if get_option('window')
  subdir('ui')
  subdir('thumbnailer')
endif
