test_programs += {'folded': {'sources': files('test-folded.c')}}
