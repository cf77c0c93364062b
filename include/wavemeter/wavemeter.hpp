#pragma once

// All of wavemeter but ext/, whose headers each need a library to be linked. For a file that compiles faster,
// include just the headers that it uses.

#include <wavemeter/core/dimension.hpp>
#include <wavemeter/core/error.hpp>
#include <wavemeter/core/execution.hpp>
#include <wavemeter/core/files.hpp>
#include <wavemeter/core/ids.hpp>
#include <wavemeter/core/numbers.hpp>
#include <wavemeter/core/result.hpp>
#include <wavemeter/core/units.hpp>

#include <wavemeter/schema/schema.hpp>
#include <wavemeter/schema/schema_info.hpp>
#include <wavemeter/schema/system_figures.hpp>
#include <wavemeter/schema/system_info.hpp>
#include <wavemeter/schema/tags.hpp>

#include <wavemeter/expr/any_formula.hpp>
#include <wavemeter/expr/expr.hpp>
#include <wavemeter/expr/expression.hpp>
#include <wavemeter/expr/functions.hpp>
#include <wavemeter/expr/record.hpp>
#include <wavemeter/expr/typed_formula.hpp>
#include <wavemeter/expr/units.hpp>

#include <wavemeter/arch/archs.hpp>
#include <wavemeter/arch/figures.hpp>
#include <wavemeter/arch/generated/all_archs.hpp>

#include <wavemeter/data/any_profile.hpp>
#include <wavemeter/data/counter_needs.hpp>
#include <wavemeter/data/multiplexing.hpp>
#include <wavemeter/data/selection.hpp>

#include <wavemeter/eval/any_recorder.hpp>
#include <wavemeter/eval/counters_of.hpp>
#include <wavemeter/eval/direct_recorder.hpp>
#include <wavemeter/eval/recorder.hpp>
#include <wavemeter/eval/summary.hpp>

#include <wavemeter/parse/formula.hpp>
#include <wavemeter/parse/literal.hpp>

#include <wavemeter/catalog/advice_model.hpp>
#include <wavemeter/catalog/advise.hpp>
#include <wavemeter/catalog/analyze.hpp>
#include <wavemeter/catalog/analyze_options.hpp>
#include <wavemeter/catalog/annotations.hpp>
#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/catalog/compare.hpp>
#include <wavemeter/catalog/evaluate.hpp>
#include <wavemeter/catalog/explain.hpp>
#include <wavemeter/catalog/listing.hpp>
#include <wavemeter/catalog/needs_of.hpp>
#include <wavemeter/catalog/pass_plan.hpp>
#include <wavemeter/catalog/plan.hpp>
#include <wavemeter/catalog/report.hpp>
#include <wavemeter/catalog/roofline.hpp>
#include <wavemeter/catalog/roofline_model.hpp>
#include <wavemeter/catalog/statistic.hpp>
#include <wavemeter/catalog/summarize.hpp>
#include <wavemeter/catalog/survey.hpp>
#include <wavemeter/catalog/work.hpp>

#include <wavemeter/views/adaptors.hpp>
#include <wavemeter/views/borrow.hpp>
#include <wavemeter/views/borrowed_table.hpp>
#include <wavemeter/views/dispatch.hpp>
#include <wavemeter/views/dispatch_range.hpp>
#include <wavemeter/views/evaluate.hpp>
#include <wavemeter/views/profile.hpp>
#include <wavemeter/views/visit.hpp>

#include <wavemeter/read/load.hpp>
#include <wavemeter/read/load_options.hpp>
#include <wavemeter/read/system.hpp>
#include <wavemeter/read/typed_load.hpp>

#include <wavemeter/write/catalog_text.hpp>
#include <wavemeter/write/csv.hpp>
#include <wavemeter/write/escape.hpp>
#include <wavemeter/write/html.hpp>
#include <wavemeter/write/json.hpp>
#include <wavemeter/write/markdown.hpp>
#include <wavemeter/write/output_file.hpp>
#include <wavemeter/write/plan_files.hpp>
#include <wavemeter/write/progress_bar.hpp>
#include <wavemeter/write/result_format.hpp>
#include <wavemeter/write/stream.hpp>
#include <wavemeter/write/svg.hpp>
#include <wavemeter/write/table_options.hpp>
#include <wavemeter/write/text.hpp>
#include <wavemeter/write/text_style.hpp>
#include <wavemeter/write/text_table.hpp>

#include <wavemeter/suite/check.hpp>
#include <wavemeter/suite/check_text.hpp>

// The adaptors that dispatch views are most often combined with.
#include <range/v3/view/drop.hpp>
#include <range/v3/view/filter.hpp>
#include <range/v3/view/take.hpp>
