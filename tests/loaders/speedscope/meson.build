test_programs += {'speedscope': {'sources': files('test-speedscope.c')}}
