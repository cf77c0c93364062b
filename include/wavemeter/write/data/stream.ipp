#pragma once

#include <wavemeter/catalog/reports/report_plan.hpp>
#include <wavemeter/write/data/report_files.hpp>
#include <wavemeter/write/document/compose.hpp>
#include <wavemeter/write/stream.hpp>

namespace wavemeter {
namespace detail {

/// `compose_into` is for text and Markdown.
inline void stream_runs(std::span<const report> runs, const comparison& compared,
                        const spooled_cells* spooled, const text_sink& write, const write_options& how,
                        unsigned threads, const std::function<void(document&)>& compose_into) {
  if (how.format == report_format::csv) return stream_csv(runs, compared, spooled, write, threads);
  if (how.format == report_format::wide_csv) return stream_wide_csv(runs, spooled, write, threads);
  if (how.format == report_format::json) return stream_json(runs, compared, spooled, write);
  document out{how.format == report_format::text ? document::markup::text : document::markup::markdown,
               how.style, &write};
  compose_into(out);
  write(out.take());
}

WAVEMETER_INLINE void write_through(spooled_cells& store, const selection& dispatches,
                                    const analyze_options& options, const text_sink& write,
                                    const write_options& how,
                                    const std::function<void(const report&)>& inspect) {
  const kept_workers workers{options.run.threads};
  report found = analyze_into(dispatches, options, options.for_comparison ? nullptr : &store);
  if (inspect) inspect(found);
  const spooled_cells* const spooled = store.finish() ? &store : nullptr;
  stream_runs({&found, 1}, {}, spooled, write, how, options.run.threads, [&](document& out) {
    if (spooled == nullptr) return compose(out, found, how.tables);
    compose_spooled(out, found, store, how.tables);
  });
}

}  // namespace detail

WAVEMETER_INLINE void write_report(const report& found, const text_sink& write, const write_options& how) {
  detail::stream_runs({&found, 1}, {}, nullptr, write, how, 1,
                      [&](detail::document& out) { detail::compose(out, found, how.tables); });
}

WAVEMETER_INLINE void write_report(const comparison& compared, const text_sink& write,
                                   const write_options& how) {
  detail::stream_runs(compared.runs, compared, nullptr, write, how, 1,
                      [&](detail::document& out) { detail::compose(out, compared, how.tables); });
}

WAVEMETER_INLINE void write_analysis(const selection& dispatches, const analyze_options& options,
                                     const text_sink& write, const write_options& how,
                                     const std::function<void(const report&)>& inspect) {
  detail::spooled_cells store;
  detail::write_through(store, dispatches, options, write, how, inspect);
}

}  // namespace wavemeter
