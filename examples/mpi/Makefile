PROGRAM := heat
SOURCES := heat.c
PLUGIN_ARGS := filter=filter.txt profile=loop
CPPFLAGS += -fopenmp $(shell pkg-config --cflags mpi-c)
LDLIBS += $(shell pkg-config --libs mpi-c)
RANKS ?= 4
THREADS ?= 2
# Open MPI's options for staying on this machine, in shared memory, however few cores it has.
LAUNCHER = OMP_NUM_THREADS=$(THREADS) OMP_WAIT_POLICY=passive mpirun -n $(RANKS) --oversubscribe \
  --bind-to none --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo

include ../example.mk
