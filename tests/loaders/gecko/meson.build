test_programs += {'gecko': {'sources': files('test-gecko.c')}}
