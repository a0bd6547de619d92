test_programs += {'perf': {'sources': files('test-perf.c')}}
