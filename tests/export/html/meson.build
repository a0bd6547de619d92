if node.found()
  test(
    'web-page',
    node,
    args: [files('test-web-page.js'), cli],
    env: {'LC_ALL': 'C.UTF-8', 'NODE_PATH': '/usr/share/nodejs'},
    protocol: 'tap',
    timeout: 120,
  )
endif
