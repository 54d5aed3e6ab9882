cmake_minimum_required(VERSION 3.13)
project(installed C)
find_package(papiinstr 0.1 REQUIRED)

add_executable(job job.c)
papiinstr_instrument(job FILTER "${papiinstr_FILTER_DIR}/mpi.txt" MATCH "wor*" PROFILE function edge)

add_executable(marked marked.c)
target_link_libraries(marked papiinstr::runtime)
