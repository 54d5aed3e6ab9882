PROGRAM := sieve
SOURCES := sieve.c
CPPFLAGS += $(PAPIINSTR_CFLAGS)
LDLIBS += $(PAPIINSTR_LIBS)
LAUNCHER = $(PAPIINSTR) run

include ../example.mk
