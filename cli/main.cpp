#include <cstdio>
#include <new>

#include "commands.h"
#include "text.h"

namespace {

int report(std::string_view problem, int status) {
  std::fflush(stdout);
  std::fprintf(stderr, "gradcast: %s\n", gradcast::cli::printable_lines(problem).c_str());
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    gradcast::cli::parse_command(argc, argv)();
  } catch (const gradcast::cli::UsageError& error) {
    return report(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return report("out of memory", 1);
  } catch (const std::exception& error) {
    return report(error.what(), 1);
  }
  return std::fflush(stdout) == 0 && std::ferror(stdout) == 0 ? 0 : report("cannot write to standard output", 1);
}
