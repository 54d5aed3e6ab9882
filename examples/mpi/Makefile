PROGRAM := heat
SOURCES := heat.c
PLUGIN_ARGS := filter=filter.txt
CPPFLAGS += $(shell pkg-config --cflags mpi-c)
LDLIBS += $(shell pkg-config --libs mpi-c)
RANKS ?= 4
# Open MPI's options for staying on this machine, in shared memory, however few cores it has.
LAUNCHER = mpirun -n $(RANKS) --oversubscribe --mca pml ob1 --mca btl self,vader \
  --mca oob_tcp_if_include lo

include ../example.mk
