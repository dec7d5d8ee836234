#include <gradcast/data.h>
#include <zlib.h>

#include <set>

#include "data/atomic_file.h"
#include "judges.h"

using namespace testing;
using namespace std::string_literals;
namespace transforms = data::transforms;

namespace {

std::string big_endian(uint32_t number) {
  return {static_cast<char>(number >> 24), static_cast<char>(number >> 16), static_cast<char>(number >> 8),
          static_cast<char>(number)};
}

const Bytef* zlib_bytes(const std::string& bytes) { return reinterpret_cast<const Bytef*>(bytes.data()); }

std::string chunk(const std::string& type, const std::string& body) {
  return big_endian(body.size()) + type + body + big_endian(crc32(0, zlib_bytes(type + body), 4 + body.size()));
}

struct Png {
  uint32_t width = 2, height = 1;
  char depth = 8, colour_type = 0, interlaced = 0;
  std::string rows;  ///< Each begins with its filter, 0.
  std::string chunks{};

  std::string bytes() const {
    uLongf length = compressBound(rows.size());
    std::string packed(length, '\0');
    compress(reinterpret_cast<Bytef*>(packed.data()), &length, zlib_bytes(rows), rows.size());
    const std::string header = big_endian(width) + big_endian(height) + depth + colour_type + "\0\0"s + interlaced;
    return "\x89PNG\r\n\x1A\n" + chunk("IHDR", header) + chunks + chunk("IDAT", packed.substr(0, length)) +
           chunk("IEND", "");
  }
};

std::string from_hex(const std::string& digits) {
  std::string bytes;
  for (size_t at = 0; at < digits.size(); at += 2) bytes += static_cast<char>(std::stoi(digits.substr(at, 2), {}, 16));
  return bytes;
}

// Written by Pillow, which reads them as the pixels that the tests expect.
const std::string colour_jpeg = from_hex(
    "ffd8ffe000104a46494600010100000100010000ffdb0043000302020302020303030304030304050805050404050a070706080c0a0c0c0b"
    "0a0b0b0d0e12100d0e110e0b0b1016101113141515150c0f171816141812141514ffdb00430103040405040509050509140d0b0d14141414"
    "14141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414ffc00011080002000303"
    "011100021101031101ffc40014000100000000000000000000000000000008ffc4001d100002030002030000000000000000000001020304"
    "050811000721ffc4001501010100000000000000000000000000000205ffc4001e1101000202020301000000000000000000010211030400"
    "5105213141ffda000c03010002110311003f0016f38adcf81cb3f6666e64d266e754d430d7a951cc50c28b1a054445e82a81f0003af296af"
    "92ded1c26bea679e3817518c9885b6d021ed55ed6f82508ce529c8b64aafeaadabdaaaafd56de7ffd9");
const std::string progressive_gray_jpeg = from_hex(
    "ffd8ffe000104a46494600010100000100010000ffdb0043000302020302020303030304030304050805050404050a070706080c0a0c0c0b"
    "0a0b0b0d0e12100d0e110e0b0b1016101113141515150c0f171816141812141514ffc2000b080002000301011100ffc40014000100000000"
    "000000000000000000000007ffda000801010000000116ffc40017100003010000000000000000000000000001020603ffda000801010001"
    "0502b8638567ffc4001a100003000301000000000000000000000001020300052111ffda0008010100063f02d9ce64ce6b5f155780733fff"
    "c40017100101010100000000000000000000000001110031ffda0008010100013f21bf755c60801c37ffda00080101000000107fffc40017"
    "100101010100000000000000000000000001110021ffda0008010100013f105e464e498e00e004dfffd9");
const std::string cmyk_jpeg = from_hex(
    "ffd8ffee000e41646f626500640000000000ffdb0043000302020302020303030304030304050805050404050a070706080c0a0c0c0b0a0b"
    "0b0d0e12100d0e110e0b0b1016101113141515150c0f171816141812141514ffc000140800010001044311004d11005911004b1100ffc400"
    "160001010100000000000000000000000000080509ffc40014100100000000000000000000000000000000ffda000e0443004d0059004b00"
    "003f00d1d5301cb37fffd9");

Tensor read_as_image(const std::string& bytes, data::ImageMode mode = data::ImageMode::RGB) {
  const TempFolder folder;
  write_bytes(folder / "file", bytes);
  return data::read_image(folder / "file", mode);
}

Tensor rgb_pixels(const std::vector<uint8_t>& bytes, int64_t height) {
  return tensor(bytes, {height, -1, 3}).permute({2, 0, 1});
}

}  // namespace

TEST_CASE("PNG images of each colour type read as 8-bit planes") {
  const std::string colour = Png{.colour_type = 2, .rows = "\0\xFF\0\0\1\2\3"s}.bytes();
  if (!data::reads_png()) {
    CHECK_ERROR("built without libpng", read_as_image(colour));
    return;
  }
  const Tensor expected = rgb_pixels({255, 0, 0, 1, 2, 3}, 1), gray = rgb_pixels({255, 255, 255, 0, 0, 0}, 1);
  CHECK_SAME(read_as_image(colour), expected);
  CHECK_SAME(read_as_image(colour, data::ImageMode::Gray), tensor<uint8_t>({76, 2}, {1, 1, 2}));
  CHECK_SAME(read_as_image(Png{.colour_type = 6, .rows = "\0\xFF\0\0\0\1\2\3\x80"s}.bytes()), expected);
  CHECK_SAME(read_as_image(Png{.colour_type = 2, .interlaced = 1, .rows = "\0\xFF\0\0\0\1\2\3"s}.bytes()), expected);
  const std::string palette = chunk("PLTE", "\1\2\3\xFF\0\0"s) + chunk("tRNS", "\0"s);
  CHECK_SAME(read_as_image(Png{.depth = 4, .colour_type = 3, .rows = "\0\x10"s, .chunks = palette}.bytes()), expected);
  CHECK_SAME(read_as_image(Png{.depth = 1, .rows = "\0\x80"s}.bytes()), gray);
  CHECK_SAME(read_as_image(Png{.depth = 16, .rows = "\0\xFF\xFF\0\1"s}.bytes()), gray);
  CHECK_SAME(read_as_image(Png{.colour_type = 4, .rows = "\0\xFF\1\0\2"s}.bytes()), gray);

  CHECK_ERROR("100000 by 100000 pixels", read_as_image(Png{.width = 100000, .height = 100000, .rows = "a"}.bytes()));
  CHECK_ERROR("too short", read_as_image(Png{.width = 10000, .height = 10000, .rows = "a"}.bytes()));
  for (size_t length = 4; length < colour.size(); length += 5)
    CHECK_ERROR("damaged", read_as_image(colour.substr(0, length)));
}

TEST_CASE("JPEG images read in colour, gray and CMYK, and never with made-up pixels") {
  CHECK_ERROR("neither a PNG nor a JPEG", read_as_image("GIF89a"));
  if (!data::reads_jpeg()) {
    CHECK_ERROR("built without libjpeg", read_as_image(colour_jpeg));
    return;
  }
  // The standard lets decoders differ in their rounding.
  const auto is_near = [](const Tensor& found, const Tensor& expected) {
    const Tensor error = found.to(float32) - expected.to(float32);
    return found.shape() == expected.shape() && (error * error > 4).to(int64).sum().item<int64_t>() == 0;
  };
  CHECK(is_near(read_as_image(colour_jpeg),
                rgb_pixels({193, 30, 23, 35, 202, 26, 38, 30, 212, 248, 249, 251, 143, 133, 134, 6, 0, 16}, 2)));
  CHECK(is_near(read_as_image(progressive_gray_jpeg),
                rgb_pixels({78, 78, 78, 132, 132, 132, 53, 53, 53, 249, 249, 249, 136, 136, 136, 0, 0, 0}, 2)));
  CHECK(is_near(read_as_image(cmyk_jpeg), rgb_pixels({180, 103, 27}, 1)));
  for (size_t cut = 3; cut < colour_jpeg.size() - 3; cut += 17)
    CHECK_ERROR("cannot decode", read_as_image(colour_jpeg.substr(0, colour_jpeg.size() - cut)));
  std::string huge = colour_jpeg;
  huge.replace(huge.find("\xFF\xC0") + 5, 4, "\xF0\0\xF0\0"s);
  CHECK_ERROR("61440 by 61440 pixels", read_as_image(huge));
}

TEST_CASE("an image folder has a class for each subfolder" * doctest::skip(!data::reads_png())) {
  const TempFolder root;
  CHECK_ERROR("found no folders", data::ImageFolder(root.path()));
  CHECK_ERROR("missing': No such file", data::ImageFolder(root / "missing"));
  const std::string image = Png{.rows = "\0\xFF\x33"s}.bytes();
  for (const char* name : {"dog/b.PNG", "dog/a/misnamed.jpg", "cat/c.png"}) detail::write_file(root / name, image);
  for (const char* name : {"dog/._b.png", "dog/notes.txt", ".cache/x.png", "cover.png"})
    detail::write_file(root / name, "not an image");

  const data::ImageFolder images(root.path(), {.transform = transforms::hflip, .mode = data::ImageMode::Gray});
  CHECK(images.classes() == std::vector<std::string>{"cat", "dog"});
  CHECK(images.samples()[1].path == root / "dog/a/misnamed.jpg");
  const auto [x, y] = *data::Loader(images, {.batch_size = 8, .num_workers = 2}).begin();
  CHECK_SAME(x, tensor({0.2, 1.0}).expand({3, 1, 1, 2}));
  CHECK_SAME(y, tensor({0, 1, 1}));

  const auto too_large = [](const Tensor& small) { return transforms::center_crop(small, 5, 5); };
  CHECK_ERROR("c.png': center_crop: cannot cut [5, 5] out of [1, 2]",
              data::ImageFolder(root.path(), {too_large}).get(0));
  std::filesystem::create_directory_symlink(".", root / "cat/loop");
  CHECK_ERROR("symbolic links", data::ImageFolder(root.path()));
  std::filesystem::remove(root / "cat/loop");
  std::filesystem::create_directory(root / "empty");
  CHECK_ERROR("empty': found no .png", data::ImageFolder(root.path()));
  detail::write_file(root / "empty/x.webp", "");
  CHECK_ERROR("found a .webp image", data::ImageFolder(root.path()));
}

TEST_CASE("crops and flips move pixels, and the random ones reach every outcome") {
  const Tensor image = arange(6, uint8).reshape({1, 2, 3});
  CHECK_SAME(transforms::hflip(image), tensor<uint8_t>({2, 1, 0, 5, 4, 3}, {1, 2, 3}));
  CHECK_SAME(transforms::vflip(image), tensor<uint8_t>({3, 4, 5, 0, 1, 2}, {1, 2, 3}));
  CHECK_SAME(transforms::crop(image, 1, 1, 1, 2), tensor<uint8_t>({4, 5}, {1, 1, 2}));
  CHECK_SAME(transforms::center_crop(arange(8).reshape({2, 4}), 1, 1), tensor({2}, {1, 1}));
  CHECK_SAME(transforms::resize(image, 1, 1), tensor<uint8_t>({3}, {1, 1, 1}));
  CHECK(transforms::resize(image, 5).shape() == Shape{1, 5, 7});
  CHECK_ERROR("leaves the image", transforms::crop(image, 1, 2, 1, 2));
  CHECK_ERROR("found the size [0, 2]", transforms::resize(image, 0, 2));
  CHECK_ERROR("expected an image", transforms::hflip(ones({3})));

  manual_seed(1);
  using Outcomes = std::set<std::vector<uint8_t>>;
  Outcomes crops, flips;
  for (int i = 0; i < 30; ++i) {
    crops.insert(transforms::random_crop(ones({1, 1}, uint8), 2, 2, 1).to_vector<uint8_t>());
    flips.insert(transforms::random_vflip(transforms::random_hflip(image)).to_vector<uint8_t>());
  }
  CHECK(crops == Outcomes{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}});
  CHECK(flips.size() == 4);
  CHECK_SAME(transforms::random_hflip(image, 0), image);
}

JUDGED_CASE("resizing agrees with PyTorch's antialiased interpolation") {
  const Tensor x = rand({3, 17, 23}, {Generator(1)});
  claim(TorchClaim{"resize",
                   "[F.interpolate(x[None], size, mode='bilinear', antialias=True)[0]"
                   " for size in [(5, 7), (40, 9), (17, 50), (2, 2)]]",
                   {{"x", x}},
                   {transforms::resize(x, 5, 7), transforms::resize(x, 40, 9), transforms::resize(x, 17, 50),
                    transforms::resize(x, 2, 2)}});
}
