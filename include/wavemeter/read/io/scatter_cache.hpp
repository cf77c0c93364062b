#pragma once

#include <wavemeter/core/config.hpp>
#include <wavemeter/data/column_source.hpp>

#include <memory>

namespace wavemeter::detail {

/// For a file of short rows, where a system call for one row costs as much as parsing ten. Once enough
/// scattered rows have been asked for, as a report by kernel does, the opened columns are parsed whole and
/// kept while they have readers.
std::shared_ptr<const column_source> with_scatter_cache(std::shared_ptr<const column_source> file,
                                                        std::size_t rows);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/io/scatter_cache.ipp>
#endif
