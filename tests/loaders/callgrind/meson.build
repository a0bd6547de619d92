test_programs += {'callgrind': {'sources': files('test-callgrind.c')}}
