#include "data/atomic_file.h"

#include <gradcast/data/output_file.h>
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

TEST_CASE("what a killed save left gives the next file neither its bytes nor its permissions") {
  const TempFolder folder;
  write_bytes(folder / "other", "mine");
  std::filesystem::permissions(folder / "other", std::filesystem::perms::all);
  std::filesystem::create_hard_link(folder / "other", folder / ".file.partial");
  detail::write_file(folder / "file", "new");
  CHECK(read_bytes(folder / "file") == "new");
  CHECK(read_bytes(folder / "other") == "mine");
  CHECK(std::filesystem::status(folder / "file").permissions() != std::filesystem::perms::all);
  CHECK(count_files(folder) == 2);
}

TEST_CASE("an OutputFile replaces its target on commit, and only then") {
  const TempFolder folder;
  write_bytes(folder / "file", "old");
  data::OutputFile(folder / "file").write("dropped");
  data::OutputFile file(folder / "new/../file");
  file.write("one ");
  file.write("two");
  CHECK(read_bytes(folder / "file") == "old");
  file.commit();
  CHECK(read_bytes(folder / "new/../file") == "one two");
  CHECK_ERROR("a write after commit", file.write("three"));
  CHECK_ERROR("a second commit", file.commit());
}

TEST_CASE("destination_of follows every link and creates nothing") {
  const TempFolder folder;
  std::filesystem::create_symlink("a/b", folder / "link");
  const std::filesystem::path real_folder = std::filesystem::canonical(folder.path());
  CHECK(data::destination_of(folder / "link/../c") == real_folder / "a/c");
  CHECK(data::destination_of(folder / "absent/.././link") == real_folder / "a/b");
  CHECK_ERROR("Is a directory", data::destination_of(folder / "absent/.."));
  CHECK_ERROR("Is a directory", data::destination_of(folder / "absent/"));
  CHECK_ERROR("an empty path", data::destination_of(""));
  CHECK(count_files(folder) == 1);
}
