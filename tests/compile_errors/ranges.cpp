// Each block holds a mistake, what the compiler must say of it, and a twin that compiles.

#include <wavemeter/arch/gfx90a.hpp>
#include <wavemeter/arch/gfx942.hpp>
#include <wavemeter/expr/typed_formula.hpp>
#include <wavemeter/views/adaptors.hpp>
#include <wavemeter/views/evaluate.hpp>

namespace wm = wavemeter;

extern const wm::profile<wm::gfx90a> mi200;

#ifdef FORMULA_OF_ANOTHER_ARCH  // the formula is for another arch
const auto waves = wm::evaluate(wm::max(wm::gfx942::SQ_WAVES), mi200.dispatches());
#else
const auto waves = wm::evaluate(wm::max(wm::gfx90a::SQ_WAVES), mi200.dispatches());
#endif

#ifdef KERNEL_ID_FOR_A_DISPATCH_ID  // kernel_id.* to .*dispatch_id
const auto some = wm::views::ids(wm::kernel_id{2}, wm::dispatch_id{7});
#else
const auto some = wm::views::ids(wm::dispatch_id{2}, wm::dispatch_id{7});
#endif
