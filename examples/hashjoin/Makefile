PROGRAM := hashjoin
SOURCES := hashjoin.c
CPPFLAGS += $(PAPIINSTR_CFLAGS)
LDLIBS += $(PAPIINSTR_LIBS) -pthread
SHOW := @:

include ../example.mk
