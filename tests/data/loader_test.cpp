#include <gradcast/data/loader.h>

#include <algorithm>

#include "testing.h"

using namespace testing;

static std::vector<int64_t> epoch(const data::Loader& loader) {
  std::vector<int64_t> rows;
  for (const auto [x, y] : loader) {
    CHECK_SAME(x * 2, y);
    for (const int64_t row : x.to_vector<int64_t>()) rows.push_back(row);
  }
  return rows;
}

TEST_CASE("a loader gives each row once an epoch, in a new seeded order") {
  const data::Batch rows{arange(23), arange(23) * 2};
  const std::vector<int64_t> in_order = arange(23).to_vector<int64_t>();
  CHECK(epoch(data::Loader(rows, {.batch_size = 5})) == in_order);
  CHECK(epoch(data::Loader(rows, {.batch_size = 5, .drop_last = true})).size() == 20);
  manual_seed(1);
  const data::Loader shuffled(rows, {.batch_size = 5, .shuffle = true});
  const std::vector<int64_t> first = epoch(shuffled);
  CHECK(std::is_permutation(first.begin(), first.end(), in_order.begin(), in_order.end()));
  CHECK(epoch(shuffled) != first);
  manual_seed(1);
  CHECK(epoch(data::Loader(rows, {.batch_size = 7, .shuffle = true})) == first);
  CHECK_ERROR("3 inputs but 4 targets", data::Loader({arange(3), arange(4)}, {}));
  CHECK_ERROR("batch size 0", data::Loader(rows, {.batch_size = 0}));
}

namespace {

/// Item i is i plus noise, and its target is i.
struct Noisy : data::Dataset {
  explicit Noisy(int64_t broken = -1) : broken(broken) {}
  int64_t size() const override { return 11; }
  data::Item get(int64_t index) const override {
    if (index == broken) throw Error("this item is broken");
    return {rand({2}) + index, scalar(index)};
  }
  int64_t broken;
};

using Batches = std::vector<std::vector<float>>;

Batches inputs_until_epoch(const data::Loader& loader, int64_t end) {
  Batches batches;
  while (loader.epoch() < end) {
    for (const auto [x, y] : loader) batches.push_back(x.to_vector<float>());
  }
  return batches;
}

data::Loader noisy_loader(int workers, uint64_t seed = 5) {
  return {Noisy(), {.batch_size = 4, .shuffle = true, .num_workers = workers, .generator = Generator(seed)}};
}

}  // namespace

TEST_CASE("a state taken in the loop resumes at the next batch with the same bits, with any number of workers") {
  const data::Loader unbroken = noisy_loader(2);
  Batches all;
  std::vector<std::map<std::string, Tensor>> states{unbroken.state_dict()};
  for (int64_t number = 0; number < 2; ++number) {
    for (const auto [x, y] : unbroken) {
      CHECK(unbroken.epoch() == number);
      CHECK(unbroken.position() == static_cast<int64_t>(all.size() % 3 + 1));
      all.push_back(x.to_vector<float>());
      states.push_back(unbroken.state_dict());
    }
  }
  CHECK(unbroken.epoch() == 2);
  CHECK(unbroken.position() == 0);
  for (const int workers : {0, 3}) {
    for (size_t done = 0; done < states.size(); ++done) {
      const data::Loader resumed = noisy_loader(workers, 99);
      resumed.load_state_dict(states[done]);
      CHECK(inputs_until_epoch(resumed, 2) == Batches(all.begin() + done, all.end()));
    }
  }
}

TEST_CASE("leaving a loop early ends its epoch") {
  const Batches all = inputs_until_epoch(noisy_loader(0), 2);
  const data::Loader loader = noisy_loader(2);
  for (const auto [x, y] : loader) {
    if (x.defined()) break;
  }
  CHECK(loader.epoch() == 1);
  CHECK(inputs_until_epoch(loader, 2) == Batches(all.begin() + 3, all.end()));
}

TEST_CASE("an item's noise follows the seed, epoch and index, and leaves the thread's generator alone") {
  const data::Loader whole(Noisy(), {.batch_size = 11, .generator = Generator(1)});
  const data::Loader single(Noisy(), {.generator = Generator(1)});
  manual_seed(3);
  const Tensor first = (*whole.begin()).input, second = (*whole.begin()).input;
  for (const auto [x, y] : single) CHECK_SAME(x[0], first[y.item<int64_t>()]);
  CHECK(difference(first, second) != "");
  CHECK(difference(first[0] + 1, first[1]) != "");
  CHECK_SAME(rand({2}), rand({2}, {Generator(3)}));
}

TEST_CASE("an error in a worker reaches the loop at its batch") {
  const data::Loader loader(Noisy(5), {.batch_size = 2, .num_workers = 3, .prefetch_factor = 1});
  auto batch = loader.begin();
  CHECK_SAME((*batch).target, tensor({0, 1}));
  ++ ++batch;
  CHECK_ERROR("this item is broken", *batch);
  CHECK_ERROR("this item is broken", *batch);
  CHECK_SAME((*++batch).target, tensor({6, 7}));
}

TEST_CASE("a state that does not fit the loader is refused") {
  const data::Loader loader({arange(10)}, {.batch_size = 2}), other({arange(10)}, {.batch_size = 3});
  other.load_state_dict(loader.state_dict());
  const auto batch = loader.begin();
  CHECK_FALSE((*batch).target.defined());
  auto state = loader.state_dict();
  CHECK_ERROR("'batch_size' = 2, but this loader has 3", other.load_state_dict(state));
  state["position"] = scalar(6);
  CHECK_ERROR("position 6, expected 0 to 5", loader.load_state_dict(state));
  state["position"] = scalar(1.5);
  CHECK_ERROR("is float32[], expected int64[]", loader.load_state_dict(state));
  state.erase("position");
  CHECK_ERROR("'position' is missing", loader.load_state_dict(state));
  CHECK(loader.position() == 1);
}

TEST_CASE("a split deals each item to one part, by its seed") {
  const data::TensorDataset rows(arange(11), arange(11) * 2);
  const auto parts = data::random_split(rows, {0.5, 0.25, 0.25}, Generator(1));
  std::vector<int64_t> sizes, all;
  for (const data::Subset& part : parts) {
    CHECK(epoch(data::Loader(part, {.batch_size = 2})) == part.indices());
    sizes.push_back(part.size());
    all.insert(all.end(), part.indices().begin(), part.indices().end());
  }
  CHECK(sizes == std::vector<int64_t>{6, 3, 2});
  std::sort(all.begin(), all.end());
  CHECK(all == arange(11).to_vector<int64_t>());
  CHECK(data::random_split(rows, {6, 5}, Generator(1))[0].indices() == parts[0].indices());
  CHECK(data::random_split(rows, {6, 5}, Generator(2))[0].indices() != parts[0].indices());
  CHECK_ERROR("counts that sum to 11", data::random_split(rows, {0.5, 0.4}));
  CHECK_ERROR("counts that sum to 11", data::random_split(rows, {1.5, -0.5}));
  CHECK_ERROR("index 11", data::Subset(rows, {11}));
}

TEST_CASE("a transform changes inputs, which must then agree in shape") {
  const auto rows = std::make_shared<data::TensorDataset>(arange(3), arange(3));
  const data::Batch doubled = data::transformed(rows, [](const Tensor& x) { return x * 2; }).get_batch({2, 1}, 0);
  CHECK_SAME(doubled.input, tensor({4, 2}));
  CHECK_SAME(doubled.target, tensor({2, 1}));
  const auto ragged = data::transformed(rows, [](const Tensor& x) { return ones({x.item<int64_t>()}); });
  CHECK_ERROR("input of item 2 is float32[2], expected float32[1]", ragged.get_batch({1, 2}, 0));
}
