#pragma once

#include <wavemeter/eval/summary_data.hpp>

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// A serialized summary is a run of little-endian 64-bit words, bar the tag and the kernels' names:
//
//   tag, version, whether there is a shape; if so the shape, the number of kernels and each kernel; checksum
//   kernel: name, dispatches, each series (its moments, then its kept values), each column's flag, kept rows
//
// Names and lists of values follow their length.

namespace wavemeter::detail {

inline constexpr std::string_view summary_tag = "wmsummry";
inline constexpr std::uint64_t summary_format = 1;
inline constexpr std::size_t word_bytes = 8;

class word_writer {
 public:
  void word(std::uint64_t value) {
    for (unsigned shift = 0; shift < 64; shift += 8) bytes += static_cast<char>((value >> shift) & 0xFFU);
  }
  void real(double value) { word(std::bit_cast<std::uint64_t>(value)); }
  void reals(const std::vector<double>& values) {
    word(values.size());
    for (const double value : values) real(value);
  }

  std::string bytes;
};

class word_reader {
 public:
  explicit word_reader(std::string_view bytes) : rest_{bytes} {}

  static void require(bool holds) {
    if (!holds) throw error{"the summary is damaged or cut short"};
  }

  [[nodiscard]] std::size_t words_left() const { return rest_.size() / word_bytes; }

  std::string_view take(std::uint64_t size) {
    require(size <= rest_.size());
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }
  std::uint64_t word() {
    std::uint64_t value = 0;
    const std::string_view bytes = take(word_bytes);
    for (std::size_t i = word_bytes; i-- > 0;) value = value << 8U | static_cast<unsigned char>(bytes[i]);
    return value;
  }
  double real() { return std::bit_cast<double>(word()); }
  std::vector<double> reals() {
    const std::uint64_t size = word();
    require(size <= words_left());
    std::vector<double> values(size);
    for (double& value : values) value = real();
    return values;
  }

 private:
  std::string_view rest_;
};

inline std::uint64_t checksum_of(std::string_view bytes) {
  stable_hash hash;
  hash.add(bytes);
  return hash.value();
}

inline void write_kernel(const kernel_summary& kernel, word_writer& out) {
  const stage_summary& gathered = kernel.first_stage;
  out.word(kernel.name.size());
  out.bytes += kernel.name;
  out.word(gathered.dispatches);
  for (std::size_t i = 0; i < gathered.series.size(); ++i) {
    const moments& m = gathered.series[i];
    for (const double value : {m.count, m.sum, m.min, m.max, m.spread}) out.real(value);
    out.reals(gathered.kept[i]);
  }
  for (const std::uint8_t seen : gathered.column_seen) out.word(seen);
  out.reals(kernel.rows);
}

inline void read_kernel(word_reader& in, summary_data& into) {
  const std::size_t place = into.add_kernel(in.take(in.word()));
  kernel_summary& kernel = into.kernels[place];
  stage_summary& gathered = kernel.first_stage;
  gathered.dispatches = in.word();
  for (std::size_t i = 0; i < gathered.series.size(); ++i) {
    moments& m = gathered.series[i];
    for (double* value : {&m.count, &m.sum, &m.min, &m.max, &m.spread}) *value = in.real();
    gathered.kept[i] = in.reals();
  }
  for (std::uint8_t& seen : gathered.column_seen) seen = in.word() != 0 ? 1 : 0;
  kernel.rows = in.reals();
  const std::uint64_t width = into.shape().kept_width;
  word_reader::require(width == 0 ? kernel.rows.empty() : kernel.rows.size() / width == gathered.dispatches);
}

/// `data` may be null.
inline std::string summary_to_bytes(const summary_data* data) {
  word_writer out{std::string{summary_tag}};
  out.word(summary_format);
  out.word(data != nullptr ? 1 : 0);
  if (data != nullptr) {
    const summary_shape& shape = data->shape();
    for (const std::uint64_t value : {shape.fingerprint, shape.series, shape.columns, shape.kept_width})
      out.word(value);
    out.word(data->kernels.size());
    for (const kernel_summary& kernel : data->kernels) write_kernel(kernel, out);
  }
  out.word(checksum_of(out.bytes));
  return std::move(out.bytes);
}

inline std::optional<summary_data> summary_from_bytes(std::string_view bytes) {
  if (!bytes.starts_with(summary_tag)) throw error{"the bytes are not a wavemeter summary"};
  word_reader in{bytes.substr(summary_tag.size())};
  if (const std::uint64_t format = in.word(); format != summary_format) {
    throw error{
        concat("the summary is in format ", format, ", and this wavemeter reads format ", summary_format)};
  }
  const std::size_t end = bytes.size() - word_bytes;
  word_reader::require(word_reader{bytes.substr(end)}.word() == checksum_of(bytes.substr(0, end)));
  if (in.word() == 0) return std::nullopt;

  const summary_shape shape{in.word(), in.word(), in.word(), in.word()};
  const std::uint64_t kernels = in.word();
  // A summary without kernels has nothing else to bound its sizes.
  constexpr std::uint64_t most = std::uint64_t{1} << 21U;
  word_reader::require(shape.series <= most && shape.columns <= most);
  summary_data data{shape};
  for (std::uint64_t i = 0; i < kernels; ++i) read_kernel(in, data);
  word_reader::require(data.kernels.size() == kernels && in.words_left() == 1);
  return data;
}

}  // namespace wavemeter::detail
