test_programs += {'cpuprofile': {'sources': files('test-cpuprofile.c')}}
