test_programs += {'stacks-text': {'sources': files('test-stacks-text.c')}}
