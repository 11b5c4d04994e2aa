#include "terminal/command_line.h"

int main(int argc, char** argv) { return cyk::run_command_line({argv + 1, argv + argc}); }
