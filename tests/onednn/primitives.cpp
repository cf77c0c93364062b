// Runs three 8x16 by 16x4 products and two reorders of 8x16, for oneDNN to log.

#include <dnnl.hpp>

#include <cstring>

int main() {
  using dnnl::memory;
  const dnnl::engine cpu{dnnl::engine::kind::cpu, 0};
  dnnl::stream stream{cpu};
  const auto matrix = [&](const memory::dims& size, memory::format_tag order = memory::format_tag::ab) {
    memory values{{size, memory::data_type::f32, order}, cpu};
    std::memset(values.get_data_handle(), 0, values.get_desc().get_size());
    return values;
  };
  memory a = matrix({8, 16});
  memory transposed = matrix({8, 16}, memory::format_tag::ba);
  const memory b = matrix({16, 4});
  const memory c = matrix({8, 4});

#if DNNL_VERSION_MAJOR >= 3
  const dnnl::matmul product{{cpu, a.get_desc(), b.get_desc(), c.get_desc()}};
#else
  const dnnl::matmul product{{dnnl::matmul::desc{a.get_desc(), b.get_desc(), c.get_desc()}, cpu}};
#endif
  for (int i = 0; i < 3; ++i)
    product.execute(stream, {{DNNL_ARG_SRC, a}, {DNNL_ARG_WEIGHTS, b}, {DNNL_ARG_DST, c}});
  for (int i = 0; i < 2; ++i) dnnl::reorder{a, transposed}.execute(stream, a, transposed);
  stream.wait();
}
