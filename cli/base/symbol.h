/* What a symbol says of its function. */
#ifndef PAPIINSTR_CLI_BASE_SYMBOL_H
#define PAPIINSTR_CLI_BASE_SYMBOL_H

/* The demangled symbol, of any length; empty outside C++. Free with g_free. */
char *symbol_signature(const char *symbol);

#endif
