#pragma once

// Each command is in the file of its name; those about collecting counters are in collect/.

#include <command_line/command.hpp>

namespace cli {

command advise_command();
command analyze_command();
command check_command();
command database_command();
command eval_command();
command explain_command();
command plan_command();
command profile_command();
command sample_command();

}  // namespace cli
