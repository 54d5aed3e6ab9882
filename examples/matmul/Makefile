PROGRAM := matmul
SOURCES := matmul.c
PLUGIN_ARGS := match='multiply_*'
EVENTS := PAPI_TOT_INS,PAPI_TOT_CYC,PAPI_L1_DCM

include ../example.mk
