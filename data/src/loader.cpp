#include <gradcast/data/loader.h>
#include <gradcast/ops.h>

#include "kernels/message.h"

namespace gradcast::data {

Loader::Loader(Batch rows, const LoaderOptions& options)
    : rows_(std::move(rows)),
      options_(options),
      count_(rows_.input.size(0).value()),
      generator_(options.shuffle ? randint(0, int64_t{1} << 53, {}).item<int64_t>() : 0) {
  if (options.batch_size < 1)
    detail::fail("Loader: found the batch size ", options.batch_size, ", expected at least 1");
  if (rows_.target.size(0) != count_)
    detail::fail("Loader: found ", count_, " inputs but ", rows_.target.size(0), " targets");
}

int64_t Loader::size() const {
  return count_ / options_.batch_size + (!options_.drop_last && count_ % options_.batch_size != 0 ? 1 : 0);
}

Loader::Iterator Loader::begin() const {
  return {*this, options_.shuffle ? randperm(count_, {generator_}) : arange(count_)};
}

Batch Loader::Iterator::operator*() const {
  const int64_t first = batch_ * loader_->options_.batch_size;
  const Tensor indices = order_.narrow(0, first, std::min(loader_->options_.batch_size, loader_->count_ - first));
  return {index_select(loader_->rows_.input, 0, indices), index_select(loader_->rows_.target, 0, indices)};
}

}  // namespace gradcast::data
