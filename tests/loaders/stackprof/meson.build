test_programs += {'stackprof': {'sources': files('test-stackprof.c')}}
