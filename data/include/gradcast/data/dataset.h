#pragma once

#include <gradcast/ops/random.h>

#include <functional>

namespace gradcast::data {

/// An input and its target, or several of each along a first axis. Data without targets leaves `target` undefined.
struct Batch {
  Tensor input, target{};
};
using Item = Batch;

/// Numbered items. A class of your own overrides `size` and `get`.
class GC_API Dataset {
 public:
  virtual ~Dataset() = default;

  virtual int64_t size() const = 0;
  /// A loader seeds the default generator anew for each item, so `rand` and its kin give repeatable augmentation.
  /// A loader with workers calls this from several threads at once.
  virtual Item get(int64_t index) const = 0;
  /// The items, stacked. Override it where that is quicker than one by one, and draw random numbers only from
  /// `epoch_seed` and the indices.
  virtual Batch get_batch(const std::vector<int64_t>& indices, uint64_t epoch_seed) const;
};

/// A shared handle to a dataset of any class. It takes a copy of an object, or shares a `shared_ptr`.
class AnyDataset final : public Dataset {
 public:
  template <std::derived_from<Dataset> Derived>
  AnyDataset(Derived dataset) : AnyDataset(std::make_shared<const Derived>(std::move(dataset))) {}
  template <std::derived_from<Dataset> Derived>
  AnyDataset(std::shared_ptr<Derived> dataset) : dataset_(std::move(dataset)) {
    if (dataset_ == nullptr) throw Error("AnyDataset: found a null pointer, expected a dataset");
  }

  int64_t size() const override { return dataset_->size(); }
  Item get(int64_t index) const override { return dataset_->get(index); }
  Batch get_batch(const std::vector<int64_t>& indices, uint64_t epoch_seed) const override {
    return dataset_->get_batch(indices, epoch_seed);
  }

 private:
  std::shared_ptr<const Dataset> dataset_;
};

/// The rows of tensors in memory.
class GC_API TensorDataset final : public Dataset {
 public:
  explicit TensorDataset(Tensor input, Tensor target = {});

  const Tensor& input() const { return rows_.input; }
  const Tensor& target() const { return rows_.target; }

  int64_t size() const override { return size_; }
  Item get(int64_t index) const override;
  Batch get_batch(const std::vector<int64_t>& indices, uint64_t epoch_seed) const override;

 private:
  Batch rows_;
  int64_t size_ = 0;
};

/// The items of `dataset` that `indices` lists.
class GC_API Subset final : public Dataset {
 public:
  Subset(AnyDataset dataset, std::vector<int64_t> indices);

  const std::vector<int64_t>& indices() const { return indices_; }

  int64_t size() const override { return static_cast<int64_t>(indices_.size()); }
  Item get(int64_t index) const override;
  Batch get_batch(const std::vector<int64_t>& indices, uint64_t epoch_seed) const override;

 private:
  AnyDataset dataset_;
  std::vector<int64_t> indices_;
};

/// Changes one item's input. It may draw from the default generator.
using Transform = std::function<Tensor(const Tensor&)>;

/// `dataset` with `transform` applied to an input each time that it is read.
GC_API AnyDataset transformed(AnyDataset dataset, Transform transform);

/// Deals the items at random into parts. `lengths` are fractions that sum to 1, or counts that sum to the size.
GC_API std::vector<Subset> random_split(const AnyDataset& dataset, const std::vector<double>& lengths,
                                        const Generator& generator = default_generator());

}  // namespace gradcast::data
