# find_package(papiinstr) provides:
#
#   papiinstr_instrument(TARGET [FILTER file] [MATCH rule...] [PROFILE kind...] [LOOPS collapse]
#                        [COUNT_ONLY] [EXPLAIN])
#       compiles TARGET's sources with the plugin
#   papiinstr::runtime     the library and headers, for programs that mark regions
#   papiinstr_PLUGIN       the plugin's path
#   papiinstr_FILTER_DIR   the ready-made filters

get_filename_component(_papiinstr_here "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(_papiinstr_prefix "${_papiinstr_here}/../../.." ABSOLUTE)
set(papiinstr_PLUGIN "${_papiinstr_prefix}/lib/papiinstr/papiinstr.so" CACHE INTERNAL "")
set(papiinstr_FILTER_DIR "${_papiinstr_prefix}/share/papiinstr/filters")

if(NOT TARGET papiinstr::runtime)
  add_library(papiinstr::runtime SHARED IMPORTED)
  set_target_properties(papiinstr::runtime PROPERTIES
    IMPORTED_LOCATION "${_papiinstr_prefix}/lib/libpapiinstr.so.1"
    INTERFACE_INCLUDE_DIRECTORIES "${_papiinstr_prefix}/include/papiinstr")
endif()
unset(_papiinstr_here)
unset(_papiinstr_prefix)

function(papiinstr_instrument target)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "COUNT_ONLY;EXPLAIN" "FILTER;LOOPS" "MATCH;PROFILE")
  if(ARG_UNPARSED_ARGUMENTS OR ARG_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "papiinstr_instrument: unknown or incomplete argument: "
                        "${ARG_UNPARSED_ARGUMENTS} ${ARG_KEYWORDS_MISSING_VALUES}")
  endif()
  set(arguments "${ARG_MATCH}")
  list(TRANSFORM arguments PREPEND "match=")
  if(ARG_FILTER)
    get_filename_component(filter "${ARG_FILTER}" ABSOLUTE)
    list(APPEND arguments "filter=${filter}")
  endif()
  if(ARG_PROFILE)
    list(JOIN ARG_PROFILE "," kinds)
    list(APPEND arguments "profile=${kinds}")
  endif()
  if(ARG_LOOPS)
    list(APPEND arguments "loops=${ARG_LOOPS}")
  endif()
  if(ARG_COUNT_ONLY)
    list(APPEND arguments count-only)
  endif()
  if(ARG_EXPLAIN)
    list(APPEND arguments explain)
  endif()
  list(TRANSFORM arguments PREPEND -fplugin-arg-papiinstr-)
  target_compile_options(${target} PRIVATE "-fplugin=${papiinstr_PLUGIN}" ${arguments})
endfunction()
