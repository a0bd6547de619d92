test_programs += {'trace-event': {'sources': files('test-trace-event.c')}}
