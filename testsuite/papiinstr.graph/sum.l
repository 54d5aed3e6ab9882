/* The words of sum.y. */
%option noyywrap noinput nounput
%{
#include "parser.h"
%}
%%
[0-9]+ { yylval = atoi(yytext); return NUMBER; }
.      { return *yytext; }
%%
