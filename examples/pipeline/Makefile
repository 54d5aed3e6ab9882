PROGRAM := pipeline
SOURCES := pipeline.c
PLUGIN_ARGS := filter=filter.txt
LDLIBS = -pthread -L$(OUT) -lmini-odp -Wl,-rpath,'$$ORIGIN'

include ../example.mk

# The library is built without the plugin, as a vendor's would be.
$(OUT)/$(PROGRAM): $(OUT)/libmini-odp.so
$(OUT)/libmini-odp.so: mini_odp.c mini_odp.h | $(OUT)
	$(GCC) $(CFLAGS) -shared -fPIC -pthread $< -o $@
