test_programs += {'jfr': {'sources': files('ember-test-jfr.c', 'test-jfr.c')}}
