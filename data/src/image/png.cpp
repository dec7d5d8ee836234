#include <png.h>

#include <array>
#include <cstdio>

#include "decoders.h"

namespace gradcast::detail {
namespace {

class PngDecoder {
 public:
  PngDecoder(const InputFile& file, std::string_view bytes)
      : file_(file),
        rest_(bytes),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, const char*) {})),
        info_(png_create_info_struct(png_)) {}
  ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }
  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;

  Pixels decode() {
    if (info_ == nullptr) file_.reject("libpng cannot start");
    // libpng reports errors by jumping back here, so the steps keep everything that has a destructor in members.
    if (setjmp(png_jmpbuf(png_)) != 0) file_.reject("the PNG image is damaged: ", error_.data());
    read_header();
    read_rows();
    return std::move(pixels_);
  }

 private:
  [[noreturn]] static void on_error(png_structp png, const char* text) {
    auto& error = static_cast<PngDecoder*>(png_get_error_ptr(png))->error_;
    std::snprintf(error.data(), error.size(), "%s", text);
    png_longjmp(png, 1);
  }

  static void on_read(png_structp png, png_bytep destination, size_t count) {
    std::string_view& rest = static_cast<PngDecoder*>(png_get_io_ptr(png))->rest_;
    if (count > rest.size()) png_error(png, "the file is cut short");
    rest.remove_prefix(rest.copy(reinterpret_cast<char*>(destination), count));
  }

  void read_header() {
    png_set_read_fn(png_, this, on_read);
    // Text and colour profiles are of no use here, and could inflate to any size.
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_read_info(png_, info_);
    pixels_.height = png_get_image_height(png_, info_);
    pixels_.width = png_get_image_width(png_, info_);
    check_pixel_count(file_, pixels_);
    // Deflate packs at most 1032 bytes into one.
    if (png_get_rowbytes(png_, info_) * pixels_.height / 1032 > rest_.size())
      png_error(png_, "the file is too short for its number of pixels");
  }

  void read_rows() {
    png_set_expand(png_);
    png_set_scale_16(png_);
    png_set_strip_alpha(png_);
    const int passes = png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
    pixels_.channels = png_get_channels(png_, info_);
    const size_t row_bytes = png_get_rowbytes(png_, info_);
    pixels_.bytes.resize(row_bytes * pixels_.height);
    for (int pass = 0; pass < passes; ++pass) {
      for (int64_t row = 0; row < pixels_.height; ++row) png_read_row(png_, &pixels_.bytes[row * row_bytes], nullptr);
    }
    png_read_end(png_, nullptr);
  }

  const InputFile& file_;
  std::string_view rest_;
  std::array<char, 256> error_{};
  Pixels pixels_;
  png_structp png_;
  png_infop info_;
};

}  // namespace

Pixels decode_png(const InputFile& file, std::string_view bytes) { return PngDecoder(file, bytes).decode(); }

}  // namespace gradcast::detail
