test_programs += {'name': {'sources': files('test-name.c')}}
