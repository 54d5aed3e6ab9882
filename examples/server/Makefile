PROGRAM := server
SOURCES := server.c
PLUGIN_ARGS := filter=filter.txt
LAUNCHER := PAPIINSTR_INTERVAL=0.1
ARGS := 10000
SHOW = $(PAPIINSTR) report --from 0.1 --show functions,values,slowest $(RESULTS)

include ../example.mk
