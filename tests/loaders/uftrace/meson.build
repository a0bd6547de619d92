test_programs += {'uftrace': {'sources': files('test-uftrace.c')}}
