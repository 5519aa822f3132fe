// Confidence against how often the answers were right.

import { h, svg } from "../lib/dom.js";
import { counted, percent } from "../lib/text.js";

const [WIDTH, HEIGHT] = [360, 200];

/** @param {string} title @param {Calibration} calibration */
export function calibrationPlot(title, { error, bins }) {
  if (!bins.length) return null;
  /** @param {number} share */
  const x = (share) => WIDTH * share;
  /** @param {number} share */
  const y = (share) => HEIGHT * (1 - share);
  const most = Math.max(...bins.map((bin) => bin.count));
  const grid = [0, 0.25, 0.5, 0.75, 1].map((share) => [
    svg("line", { x1: 0, x2: WIDTH, y1: y(share), y2: y(share) }),
    svg("text", { x: -10, y: y(share) + 4, "text-anchor": "end" }, percent(share)),
    svg("text", { x: x(share), y: HEIGHT + 20, "text-anchor": "middle" }, percent(share)),
  ]);
  /** @param {Calibration["bins"][number]} bin */
  const described = ({ count, confidence, accuracy }) =>
    `${counted(count, "answer")} at ${percent(confidence)}: ${percent(accuracy)} right`;
  const dots = bins.map((bin) =>
    svg(
      "circle",
      { cx: x(bin.confidence), cy: y(bin.accuracy), r: 3 + 9 * Math.sqrt(bin.count / most) },
      svg("title", {}, described(bin)),
    ),
  );
  const plot = svg(
    "svg",
    {
      viewBox: `-66 -16 ${WIDTH + 90} ${HEIGHT + 62}`,
      role: "img",
      "aria-label": bins.map(described).join(". "),
    },
    grid,
    svg("line", { class: "ideal", x1: 0, y1: HEIGHT, x2: WIDTH, y2: 0 }),
    dots,
    svg("text", { x: WIDTH / 2, y: HEIGHT + 40, "text-anchor": "middle" }, "confidence"),
    svg("text", { transform: `translate(-52 ${HEIGHT / 2}) rotate(-90)`, "text-anchor": "middle" }, "right"),
  );
  return h(
    "figure",
    "plot",
    h("figcaption", {}, h("strong", {}, title), h("span", "muted", ` are ${percent(error)} off on average`)),
    plot,
  );
}
