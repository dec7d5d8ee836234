#include "data/atomic_file.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "testing.h"

using namespace testing;

static auto count_files(const TempFolder& folder) {
  return std::distance(std::filesystem::directory_iterator(folder.path()), {});
}

TEST_CASE("a save that is killed or runs out of space leaves the previous file whole" *
          doctest::test_suite("processes")) {
  const TempFolder folder;
  detail::write_file(folder / "model", "old");
  for (const bool killed : {false, true}) {
    const pid_t child = fork();
    if (child == 0) {
      const rlimit small{100, 100};
      setrlimit(RLIMIT_FSIZE, &small);
      std::signal(SIGXFSZ, killed ? +[](int) { raise(SIGKILL); } : SIG_IGN);
      try {
        detail::write_file(folder / "model", std::string(1000, 'x'));
      } catch (const Error&) {
        _exit(7);
      }
      _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    CHECK((killed ? WTERMSIG(status) == SIGKILL : WEXITSTATUS(status) == 7));
    CHECK(read_bytes(folder / "model") == "old");
  }
  detail::write_file(folder / "model", "new");
  CHECK(read_bytes(folder / "model") == "new");
  CHECK(count_files(folder) == 1);
}

TEST_CASE("saving creates folders, follows links, and names what it cannot write") {
  const TempFolder folder;
  detail::write_file(folder / "a/b/file", "one");
  std::filesystem::create_symlink("a/b/file", folder / "link");
  detail::write_file(folder / "link", "two");
  CHECK(read_bytes(folder / "a/b/file") == "two");
  CHECK_ERROR("a/b/file/inner'", detail::write_file(folder / "a/b/file/inner", "x"));
  CHECK_ERROR("Is a directory", detail::write_file(folder / "a", "x"));
  CHECK(count_files(folder) == 2);
}
