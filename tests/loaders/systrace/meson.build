test_programs += {'systrace': {'sources': files('test-systrace.c')}}
