test_programs += {'trace-event': {'sources': files('test-trace-event.c')}}
test_programs += {'trace-markers': {'sources': files('test-trace-markers.c')}}
