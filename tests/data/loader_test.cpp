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
