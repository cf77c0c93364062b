#pragma once

// The built-in catalogue is stored as the parser leaves it, since parsing would take a third of a short run.
// These lists serve both the writer, in configs/, and the reader. A binding stops compiling when its type
// gets another member. `caution_clause` has none, nor has `catalog_model`, whose list is in model.hpp.

#include <wavemeter/catalog/definitions/model.hpp>

namespace wavemeter::detail {

// `archive(members...)` writes or reads each. So does `archive.offset(member)`, for a place in a file.

void visit_members(instruction& of, auto& archive) {
  // Only typed expressions have units.
  auto& [code, subscript, offset, number, name, unit] = of;
  archive(code);
  archive.offset(offset);
  if (code == op::number) archive(number);
  if (code == op::name) archive(subscript);
  if (code == op::name || code == op::variable) archive(name);
}

void visit_members(postfix& of, auto& archive) {
  auto& [code, source, begin, end] = of;
  archive(source);
  if (!source) return;
  archive.offset(begin);
  archive(code);
  archive.offset(end);
}

void visit_members(origin& of, auto& archive) {
  auto& [source, offset] = of;
  archive.start_line();
  archive(source);
  if (source) archive.offset(offset);
}

void visit_members(clause& of, auto& archive) {
  auto& [archs, formula, is_of_other_family] = of;
  archive(archs, formula, is_of_other_family);
}

void visit_members(caution& of, auto& archive) {
  auto& [text, is_warning] = of;
  archive(text, is_warning);
}

void visit_members(caution_clause& of, auto& archive) { archive(static_cast<caution&>(of), of.archs); }

void visit_members(stand_in& of, auto& archive) {
  auto& [formula, cautions] = of;
  archive(formula, cautions);
}

void visit_members(definition& of, auto& archive) {
  auto& [key, is_metric, unit, description, formulas, peaks, cautions, stand_ins, where, per_channel,
         available, depth] = of;
  archive(where, key, is_metric, unit, description, formulas, peaks, cautions, stand_ins, per_channel,
          available, depth);
}

void visit_members(column_spec& of, auto& archive) {
  auto& [title, shows, role] = of;
  archive(title, shows, role);
}

void visit_members(row_spec& of, auto& archive) {
  // Only AMD's panel files give the last five.
  auto& [name, archs, keys, has_channels, on_request, where, cells, unit, description, level, repeats] = of;
  archive(where, name, archs, keys, has_channels, on_request);
}

void visit_members(table_spec& of, auto& archive) {
  auto& [number, title, style, archs, columns, rows, is_builtin] = of;
  archive(number, title, style, archs, columns, rows, is_builtin);
}

void visit_members(panel_spec& of, auto& archive) {
  auto& [number, title, tables] = of;
  archive(number, title, tables);
}

void visit_members(remedy_spec& of, auto& archive) {
  auto& [text, condition, filled] = of;
  archive(text, condition, filled);
}

void visit_members(rule_spec& of, auto& archive) {
  auto& [key, archs, title, kind, roof, condition, gain, shown, remedies, where, is_builtin, knows_figures] =
      of;
  archive(where, key, archs, title, kind, roof, condition, gain, shown, remedies, is_builtin, knows_figures);
}

void visit_members(sheet_spec& of, auto& archive) {
  auto& [key, title, columns, rows, where, knows_figures] = of;
  archive(where, key, title, columns, rows, knows_figures);
}

void visit_members(cause_spec& of, auto& archive) {
  auto& [key, weight, where, knows_figures] = of;
  archive(where, key, weight, knows_figures);
}

void visit_members(direction_spec& of, auto& archive) {
  auto& [better, where] = of;
  archive(where, better);
}

void visit_members(doubt_spec& of, auto& archive) {
  auto& [counter, text, condition, shown] = of;
  archive.start_line();
  archive(counter, text, condition, shown);
}

}  // namespace wavemeter::detail
