test_programs += {'pprof': {'sources': files('test-pprof.c')}}
