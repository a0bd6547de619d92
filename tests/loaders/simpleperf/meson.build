test_programs += {'simpleperf': {'sources': files('test-simpleperf.c')}}
