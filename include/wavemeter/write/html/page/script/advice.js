// The findings: those of all kernels in their ranking, and one kernel's with their evidence.

import { setting } from "./address.js";
import { footnotes, valueOf } from "./cells.js";
import { remembered, textAt } from "./data.js";
import { aboutKey } from "./definition.js";
import { aside, bar, card, linkTo, make, prose } from "./elements.js";
import { evidenceLink, gainText } from "./kernel_list.js";
import { findingFrom, findingsOf, subjectsOf } from "./runs.js";
import { tableOf } from "./table.js";
import { counted, figure, integer, percentText } from "./text.js";

/** @import { Finding, Kernel, Run } from "./runs.js" */
/** @typedef {{kernel: Kernel, finding: Finding}} Ranked */

const gainMeaning = "A gain is the most time that the fix could save. Gains do not add up.";

const rankingOf = remembered((/** @type {Run} */ run) =>
  Array.from({ length: run.ranking.length / 2 }, (_, i) => {
    const kernel = /** @type {Kernel} */ (subjectsOf(run).byId.get(run.ranking[2 * i]));
    return { kernel, finding: kernel && findingsOf(kernel)[run.ranking[2 * i + 1]] };
  }).filter(({ finding }) => finding),
);

/**
 * One line per rule, since a doubt often holds for most kernels.
 * @param {Ranked[]} doubts
 */
const doubtLines = (doubts) =>
  [...new Set(doubts.map(({ finding }) => finding.rule))].map((rule) => {
    const all = doubts.filter(({ finding }) => finding.rule === rule);
    return make(
      "p",
      "doubt",
      make("b", "", `Doubt: ${all[0].finding.title}`),
      " in ",
      all.slice(0, 3).flatMap(({ kernel, finding }, i) => [i > 0 && ", ", evidenceLink(kernel, finding, kernel.label)]),
      all.length > 3 && ` and ${counted(all.length - 3, "more kernel")}`,
      ".",
      all.length === 1 && make("span", "remedy", " ", prose(all[0].finding.remedy)),
    );
  });

/** @param {Run} run */
function uncheckedLine({ unchecked_rules: count, plan_command: command }) {
  return (
    count > 0 &&
    aside(
      prose(
        `${counted(count, "rule needs", "rules need")} counters or system information that ` +
          `this profile lacks${command && `; \`${command}\` shows how to collect the counters`}.`,
      ),
    )
  );
}

/** @param {Kernel} kernel */
const whyUnknown = ({ stored }) => (stored.why_unknown === undefined ? "" : textAt(stored.why_unknown));

/** @param {Run} run */
export function rankedFindings(run) {
  const { kernels } = subjectsOf(run);
  if (!kernels.some(({ stored }) => stored.verdict)) return undefined;
  const ranking = rankingOf(run);
  const items = ranking.filter(({ finding }) => finding.kind !== "doubt");
  // A full bar must not stand for next to nothing.
  const largest = Math.max(items[0]?.finding.profileGain ?? 0, 10);
  const isUnknown = !kernels.some(({ stored }) => stored.bound);
  return card(
    "findings",
    "What to try first",
    doubtLines(ranking.filter(({ finding }) => finding.kind === "doubt")),
    isUnknown &&
      make("p", "", `What bounds the kernels is unknown. For ${kernels[0].label}: `, prose(whyUnknown(kernels[0]))),
    !isUnknown &&
      !items.length &&
      make(
        "p",
        "",
        "No rule that could be checked finds a fix worth trying. Each kernel's view says what its bound calls for.",
      ),
    items.length > 0 && [
      tableOf({
        id: "findings",
        label: "Findings",
        items,
        most: 8,
        fields: [
          {
            title: "Finding",
            look: "name",
            value: ({ finding }) => finding.title,
            show: ({ kernel, finding }) => [
              evidenceLink(kernel, finding),
              make("div", "narrow faint long", kernel.label),
              make("div", "remedy optional", prose(finding.remedy)),
            ],
          },
          { title: "Rule", copyOnly: true, value: ({ finding }) => finding.rule },
          { title: "Id", copyOnly: true, value: ({ kernel }) => kernel.id },
          {
            title: "Kernel",
            look: "long optional",
            value: ({ kernel }) => kernel.name,
            show: ({ kernel }) => linkTo(kernel),
          },
          {
            title: "Of the kernel",
            copyTitle: "Gain of the kernel (%)",
            look: "number",
            value: ({ finding }) => finding.gain,
            show: ({ finding }) => gainText(finding.gain),
          },
          {
            title: "Of the profile",
            copyTitle: "Gain of the profile (%)",
            look: "number",
            value: ({ finding }) => finding.profileGain,
            show: ({ finding }) => finding.profileGain !== null && percentText(finding.profileGain),
          },
          {
            title: "",
            look: "gauge optional",
            show: ({ finding: { profileGain } }) => (profileGain !== null ? bar((100 * profileGain) / largest) : ""),
          },
        ],
      }),
      aside(gainMeaning),
    ],
    !isUnknown && uncheckedLine(run),
  );
}

/** @type {(kernel: Kernel, finding: Finding, look: string) => HTMLElement} */
function findingBlock(kernel, { rule, title, remedy, gain, profileGain, evidence }, look) {
  const block = make(
    "div",
    { className: `finding ${look}`, tabIndex: -1 },
    make(
      "div",
      "",
      make("h3", "", look === "doubt" && "Doubt: ", title),
      gain !== null &&
        make(
          "p",
          "gain",
          `Up to ${integer(gain)}% of the kernel's time`,
          profileGain !== null && `, ${percentText(profileGain)} of the profile's`,
        ),
      make("p", "", prose(remedy)),
      aside(make("code", "", rule)),
    ),
    evidence.length > 0 &&
      make(
        "div",
        "",
        tableOf({
          id: rule,
          label: `Evidence for ${title}`,
          items: evidence,
          about: { id: ({ key }) => key, content: ({ key, description }) => aboutKey(kernel.run, key, description) },
          fields: [
            { title: "Evidence", look: "name long", value: ({ key }) => key },
            {
              title: "Value",
              look: "number",
              value: ({ cell }) => cell.value,
              show: ({ cell, unit }) => valueOf(cell, (value) => figure(value, unit)),
            },
            { title: "Unit", look: "faint", value: ({ unit }) => unit },
          ],
        }),
        footnotes(evidence.map(({ key, cell }) => [key, cell])),
      ),
  );
  block.classList.toggle("target", rule === setting("finding"));
  return block;
}

/** @param {Kernel} kernel */
export function kernelAdvice(kernel) {
  const { bound, verdict } = kernel.stored;
  if (!verdict) return undefined;
  const blocks = (/** @type {boolean} */ doubts) =>
    findingsOf(kernel)
      .filter(({ kind }) => (kind === "doubt") === doubts)
      .map((finding) => findingBlock(kernel, finding, doubts ? "doubt" : "fix"));
  return card(
    "advice",
    ["Advice for ", make("span", "long", kernel.label)],
    blocks(true),
    bound
      ? findingBlock(kernel, findingFrom(bound), "bound")
      : make(
          "div",
          "finding",
          make("div", "", make("h3", "", "The bound is unknown"), make("p", "", prose(whyUnknown(kernel)))),
        ),
    blocks(false),
    findingsOf(kernel).some(({ gain }) => gain !== null) && aside(gainMeaning),
    bound && uncheckedLine(kernel.run),
  );
}
