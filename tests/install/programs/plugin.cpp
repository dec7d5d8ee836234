#include "train_and_export.h"

/// Kernels with working memory leave a destructor in each worker, which keeps the plugin loaded; others do not.
extern "C" [[gnu::visibility("default")]] void work(int threads, bool with_working_memory) {
  gc::set_num_threads(threads);
  const gc::Tensor x = gc::ones({512, 512}).contiguous();
  expect((x + x).sum().item<float>() == 2 * 512 * 512, "the workers add");
  if (with_working_memory) {
    expect(gc::matmul(gc::ones({32, 512}), x.transpose(0, 1)).mean().item<float>() == 512, "the workers multiply");
    train_and_export();
  }
}
