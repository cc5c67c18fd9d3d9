#include <cstdio>
#include <exception>
#include <new>

#include "cli/arguments.hpp"
#include "cli/output.hpp"

int main(int argc, char** argv) {
  using namespace askwell::cli;
  try {
    Arguments arguments;
    if (const std::optional<int> status = parse_arguments(argc, argv, arguments)) return *status;
    arguments.command(arguments);
    flush_output();
    return 0;
  } catch (const std::bad_alloc&) {
    std::fputs("askwell: out of memory\n", stderr);
  } catch (const std::exception& error) {
    note(error.what());
  }
  return 1;
}
