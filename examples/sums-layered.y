/* The language of sums.y, with a symbol for each level of precedence. */
%token NUM
%%
expr   : expr '+' term | expr '-' term | term ;
term   : term '*' factor | factor ;
factor : '(' expr ')' | NUM ;
