/* Adds the numbers that sum.l finds. */
%{
int yylex(void);
void *yy_scan_string(const char *text);
static int total;
static void yyerror(const char *message) { (void)message; }
%}
%token NUMBER
%%
all: sum { total = $1; };
sum: NUMBER
   | sum '+' NUMBER { $$ = $1 + $3; }
   ;
%%
int main(void) {
  yy_scan_string("1+20+300");
  return yyparse() != 0 || total != 321;
}
