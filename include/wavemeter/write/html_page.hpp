#pragma once

// The fixed parts of the HTML report. html_script.hpp fills the sections.

#include <string_view>

namespace wavemeter::detail {

inline constexpr std::string_view html_head = R"html(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
)html";

inline constexpr std::string_view html_style = R"css(
:root { --ink: #1f2937; --faint: #6b7280; --line: #e5e7eb; --accent: #0072b2; --caution: #b45309; }
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0; background: #f3f4f6; color: var(--ink); font: 14px/1.45 system-ui, sans-serif; }
header { position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; gap: 8px 20px; align-items: center;
         padding: 10px 20px; background: #fff; border-bottom: 1px solid var(--line); }
header > div { flex: 1 1 280px; min-width: 0; }
h1 { margin: 0; font-size: 18px; overflow-wrap: anywhere; }
h2 { margin: 0 0 8px; font-size: 15px; color: var(--accent); }
h3 { margin: 12px 0 4px; font-size: 14px; overflow-wrap: anywhere; }
p { margin: 4px 0; }
select, input { max-width: min(420px, 70vw); padding: 5px 8px; font: inherit; border: 1px solid #cbd5e1;
                border-radius: 6px; background: #fff; }
main { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 14px; max-width: 1500px;
       margin: auto; padding: 14px 20px; }
section { padding: 14px 16px; background: #fff; border: 1px solid var(--line); border-radius: 8px; overflow-x: auto; }
section.wide { grid-column: 1 / -1; }
@media (max-width: 1000px) { main { display: block; padding: 8px; } section { margin-bottom: 8px; } header { position: static; } }
svg { display: block; width: 100%; max-width: 820px; margin: auto; }
svg .dimmed { opacity: 0.15; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 2px 6px; text-align: left; vertical-align: top; border-bottom: 1px solid var(--line); }
th { position: sticky; top: 0; background: #fff; color: var(--faint); font-weight: 600; }
.number { text-align: right; white-space: nowrap; }
.faint { color: var(--faint); }
.caution { color: var(--caution); }
.kernel { width: 52%; overflow-wrap: anywhere; }
#advice .kernel { width: 38%; }
#bars { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(520px, 100%), 1fr)); gap: 0 28px; align-items: start; }
.scroll { max-height: 320px; overflow-y: auto; }
tr.pick { cursor: pointer; }
tr.pick:hover, tr.picked { background: #e0f2fe; }
.bar { min-width: 70px; height: 10px; margin-top: 5px; background: var(--line); border-radius: 2px; }
.bar > div { height: 100%; background: var(--accent); border-radius: 2px; }
.finding { margin: 6px 0; padding-left: 10px; border-left: 3px solid var(--caution); }
.finding.bound { border-color: var(--accent); }
.finding span { display: inline-block; margin-right: 14px; font-size: 12px; }
.heat { display: flex; gap: 1px; min-width: 260px; margin-top: 2px; }
.heat > div { flex: 1; height: 16px; }
td:has(.heat) { width: 72%; }
summary { padding: 5px 0; font-weight: 600; cursor: pointer; }
#tables td:last-child:not(.number) { overflow-wrap: anywhere; }
#tables .description { width: 42%; color: var(--faint); }
)css";

inline constexpr std::string_view html_body = R"html(</head>
<body>
<header>
  <div><h1 id="title"></h1><div id="summary" class="faint"></div></div>
  <label id="run-label" hidden>Charts of <select id="run"></select></label>
  <label><span id="picker-label"></span> <select id="picker"></select></label>
</header>
<noscript>This report needs JavaScript.</noscript>
<main>
  <section class="wide"><h2>Largest changes</h2><div id="changes"></div></section>
  <section><h2>Top kernels</h2><div id="kernels" class="scroll"></div></section>
  <section><h2>Advice</h2><div id="advice" class="scroll"></div></section>
  <section><h2>Roofline</h2><div id="roofline"></div></section>
  <section><h2>Memory chart</h2><div id="memory"></div></section>
  <section class="wide"><h2>Speed of light</h2><div id="bars"></div></section>
  <section class="wide"><h2>L2 channels</h2><div id="channels"></div></section>
  <section class="wide">
    <h2>All metrics</h2>
    <input id="search" type="search" size="40" aria-label="Search" placeholder="Search names, keys and descriptions">
    <div id="tables"></div>
  </section>
  <section class="wide"><h2>Notes</h2><div id="notes"></div></section>
</main>
)html";

}  // namespace wavemeter::detail
