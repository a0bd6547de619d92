test_programs += {'sysprof': {'sources': files('test-sysprof.c')}}
