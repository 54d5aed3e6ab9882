PROGRAM := matmul
SOURCES := matmul.c
PLUGIN_ARGS := match='multiply_*'
SIMULATE ?= yes
ARGS ?= $(if $(SIMULATES),256)
EVENTS = $(if $(SIMULATES),,PAPI_TOT_INS,PAPI_TOT_CYC,)PAPI_L1_DCM,PAPI_L2_DCM,PAPI_TLB_DM

include ../example.mk
