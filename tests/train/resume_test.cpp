#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <random>

#include "samples.h"
#include "train/kept_files.h"

using namespace testing;

namespace {

/// Dropout, batch norm, shuffling, Adam, clipping, a schedule, early stopping and every file that a trainer writes.
/// version_1.checkpoint is this run after 8 steps.
struct Experiment {
  explicit Experiment(const TempFolder& folder) : folder(folder) {
    // A resumed run starts from other weights and draws, so whatever the checkpoint lacks will show.
    manual_seed(std::filesystem::exists(folder / "run") ? 2 : 1);
  }

  History fit() {
    nn::Sequential net = sample_net();
    net.push_back([this](const Tensor& x) {
      if (!is_grad_enabled()) on_batch();  // Training batches replay a plan, and do not come through here.
      return x;
    });
    optim::Adam adam(net.parameters(), {.lr = 0.1});
    optim::ExponentialLR schedule(adam, 0.98);
    data::Loader training(sample_rows(22), {.batch_size = 4, .shuffle = true});
    data::Loader validation(sample_rows(10, 1), {.batch_size = 4, .shuffle = true});
    const Buffer steps_seen(scalar(0));
    Trainer trainer(net, adam, cross_entropy,
                    {.epochs = epochs,
                     .metrics = {{"accuracy", accuracy}},
                     .max_grad_norm = 1,
                     .schedule = &schedule,
                     .schedule_interval = Interval::Step,
                     .min_delta = 0.05,
                     .patience = 3,
                     .restore_best = true,
                     .best_weights = folder / "best",
                     .checkpoint = folder / "run",
                     .checkpoint_steps = 2,
                     .resume = true,
                     .extra_state = {{"steps_seen", steps_seen}},
                     .csv_log = folder / "log",
                     .svg_plot = folder / "plot",
                     .on_step = [&](Trainer& running, const Figures&) {
                       on_batch();
                       steps_seen.assign(steps_seen + 1);
                       if (running.steps() == pause_at) running.stop();
                     }});
    History history = trainer.fit(training, validation);
    save_weights(net, folder / "final");
    return history;
  }

  const TempFolder& folder;
  int64_t epochs = 30, pause_at = 0;
  std::function<void()> on_batch = [] {};
};

void check_same_files(const TempFolder& found, const TempFolder& expected) {
  for (const std::string name : {"run", "best", "final", "log", "plot"})
    CHECK_MESSAGE((read_bytes(found / name) == read_bytes(expected / name)), name);
}

enum class Death { InBatch, InSave, ByTimer };

/// Arranges for this process to be killed. `chance` picks the byte of a file, or the microsecond.
void doom(Death death, uint32_t chance, size_t checkpoint_size) {
  for (const int cause : {SIGXFSZ, SIGALRM}) std::signal(cause, [](int) { raise(SIGKILL); });
  const rlimit file_size{chance % checkpoint_size, chance % checkpoint_size};
  const itimerval delay{{}, {0, 1 + static_cast<int>(chance % 2000)}};
  switch (death) {
    case Death::InBatch: raise(SIGKILL); break;
    case Death::InSave: setrlimit(RLIMIT_FSIZE, &file_size); break;
    case Death::ByTimer: setitimer(ITIMER_REAL, &delay, nullptr); break;
  }
}

}  // namespace

TEST_CASE("training that is killed at random moments, also in a save, resumes to the same bits" *
          doctest::test_suite("processes")) {
  const TempFolder unbroken;
  const History history = Experiment(unbroken).fit();
  REQUIRE(history.size() < 30);  // So the patience has to survive too.
  const size_t checkpoint_size = read_bytes(unbroken / "run").size();

  std::mt19937 random(7);
  for (const Death death : {Death::InBatch, Death::InSave, Death::ByTimer}) {
    const TempFolder folder;
    int kills = 0, torn_saves = 0;
    for (bool finished = false; !finished;) {
      REQUIRE(kills < 500);
      uint32_t batches_left = 1 + random() % 9;
      const uint32_t chance = random();
      const pid_t child = fork();
      REQUIRE(child >= 0);
      if (child == 0) {
        Experiment experiment(folder);
        experiment.on_batch = [&] {
          if (--batches_left == 0) doom(death, chance, checkpoint_size);
        };
        try {
          experiment.fit();
        } catch (const std::exception& error) {
          std::fprintf(stderr, "%s\n", error.what());
          _exit(1);
        }
        _exit(0);
      }
      int status = 0;
      REQUIRE(waitpid(child, &status, 0) == child);
      finished = status == 0;
      REQUIRE((finished || (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)));
      kills += finished ? 0 : 1;
      torn_saves += std::filesystem::exists(folder / ".run.partial") ? 1 : 0;
    }
    check_same_files(folder, unbroken);
    if (death != Death::ByTimer) CHECK(kills >= 5);
    if (death == Death::InSave) CHECK(torn_saves >= 3);
  }
}

TEST_CASE("a run that is stopped, or given more epochs, continues to the same bits") {
  const TempFolder unbroken, folder;
  const auto fit = [](const TempFolder& in, int64_t epochs, int64_t pause_at = 0) {
    Experiment experiment(in);
    experiment.epochs = epochs;
    experiment.pause_at = pause_at;
    return experiment.fit();
  };
  const History expected = fit(unbroken, 3);
  CHECK(fit(folder, 3, 3).empty());
  CHECK(fit(folder, 3, 6).size() == 1);  // The last step of an epoch.
  CHECK(fit(folder, 2).size() == 2);
  CHECK(fit(folder, 3) == expected);
  CHECK(fit(folder, 3) == expected);  // Nothing is left to do.
  check_same_files(folder, unbroken);
}

TEST_CASE("a checkpoint of version 1 opens and continues") {
  const TempFolder unbroken, folder;
  Experiment fresh(unbroken);
  fresh.epochs = 2;
  const History expected = fresh.fit();

  write_bytes(folder / "run", read_bytes(KEPT_FILES "/version_1.checkpoint"));
  Experiment resumed(folder);
  resumed.epochs = 2;
  int batches = 0;
  resumed.on_batch = [&] { ++batches; };
  const History found = resumed.fit();
  CHECK(batches == 4 + 3);
  REQUIRE(found.size() == 2);
  // The file may come from another processor. Validation figures depend on a bias that only rounding errors train.
  for (const char* name : {"loss", "lr"}) {
    for (const int epoch : {0, 1})
      CHECK(found[epoch].at(name) == doctest::Approx(expected[epoch].at(name)).epsilon(1e-3));
  }
}

TEST_CASE("a damaged trainer's state is an error") {
  const TempFolder folder;
  const data::TensorFile good = data::read_safetensors(KEPT_FILES "/version_1.checkpoint");
  const auto resume_with = [&](const std::string& name, const Tensor& value) {
    data::TensorFile file = good;
    file.tensors.at("trainer/" + name) = value;
    data::write_safetensors(folder / "run", file);
    Experiment(folder).fit();
  };
  CHECK_ERROR("steps = -1", resume_with("steps", scalar(-1)));
  CHECK_ERROR("1000000000000 epochs", resume_with("epochs", scalar(1'000'000'000'000)));
  CHECK_ERROR("best epoch 2", resume_with("best_epoch", scalar(2)));
  CHECK_ERROR("found epoch 9", resume_with("history.loss", tensor({9.0, 1.0}, {1, 2})));
  CHECK_ERROR("shape [3]", resume_with("history.loss", ones({3})));
}
