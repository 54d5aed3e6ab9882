# make run [VARIANT=original|fewest|most] [INPUT=updates|lookups] [SIMULATE=no]

VARIANT ?= original
INPUT ?= updates

PROGRAM := paths-$(VARIANT)
SOURCES := paths.c
CPPFLAGS += -DVARIANT_$(VARIANT)
ARGS := $(INPUT)
PLUGIN_ARGS := match=func profile=function,node,edge,path loops=collapse
SIMULATE ?= yes
EVENTS = PAPI_L1_DCM,PAPI_L2_DCM,PAPI_TLB_DM,$(if $(SIMULATES),sim::L2_DCM:conflict,perf::PAGE-FAULTS)
override RESULTS = $(OUT)/$(VARIANT)-$(INPUT)$(if $(SIMULATES),,-measured)

ifeq ($(filter $(VARIANT),original fewest most),)
$(error VARIANT is original, fewest or most)
endif

include ../example.mk
