test_programs += {'android': {'sources': files('test-android.c')}}
