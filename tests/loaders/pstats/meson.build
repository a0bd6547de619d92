test_programs += {'pstats': {'sources': files('test-pstats.c')}}
