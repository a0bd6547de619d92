test_programs += {'erlang': {'sources': files('test-erlang.c')}}
