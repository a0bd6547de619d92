test_programs += {'ctf': {'sources': files('test-ctf.c')}}
