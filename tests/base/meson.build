test_programs += {'name': {'sources': files('test-name.c')}}
test_programs += {'regex': {'sources': files('test-regex.c')}}
test_programs += {'sort': {'sources': files('test-sort.c')}}
