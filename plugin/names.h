/* What functions are called in filters and in results. */
#ifndef PAPIINSTR_PLUGIN_NAMES_H
#define PAPIINSTR_PLUGIN_NAMES_H

#include "plugin/gcc.h"

namespace papiinstr {

/* Whether it holds the code of a Fortran procedure with ENTRY statements. The procedure and each
 * entry call it, and it has the procedure's name. */
bool is_entry_body(tree function);

/* Qualified, without return type, parameters, template arguments, or the inline and unnamed
 * namespaces that the source need not spell. */
std::string source_name(tree function);
/* As GCC's messages and Score-P spell it; empty if that is the source name. */
std::string declaration_of(tree function);
/* As the linker sees it. */
std::string symbol_name(tree function);
/* As c++filt prints it; empty unless the symbol is a C++ one. */
std::string signature_of(const std::string &symbol);

} // namespace papiinstr

#endif
