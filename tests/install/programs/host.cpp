// Opens, uses and closes a plugin again and again, and prints after each round what is left of it.
// A second plugin, with a copy of gradcast of its own, is used first and stays open.
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <thread>

int main(int argc, char** argv) {
  if (argc > 2) reinterpret_cast<void (*)(int, bool)>(dlsym(dlopen(argv[2], RTLD_NOW | RTLD_LOCAL), "work"))(1, true);
  for (const auto& round : {std::pair{0, false}, {0, false}, {1, true}, {4, false}, {4, true}, {4, true}}) {
    void* plugin = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
    if (plugin == nullptr) return std::puts(dlerror()), 1;
    auto* work = reinterpret_cast<void (*)(int, bool)>(dlsym(plugin, "work"));
    if (round.first > 0) std::thread(work, round.first, round.second).join();
    dlclose(plugin);

    // A worker left spinning, or a fork handler left behind, would now run code that is gone.
    usleep(20'000);
    int status = 1;
    if (fork() == 0) _exit(0);
    if (wait(&status) < 0 || status != 0) return 1;

    void* left = dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD);
    const auto threads = std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
    std::printf("%s with %td\n", left == nullptr ? "gone" : "kept", threads);
    if (left != nullptr) dlclose(left);
  }
}
