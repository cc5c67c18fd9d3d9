// Line plots over time, as SVG. Each series has its own colour and dash, and a table has the numbers.

import { element, fill, svgElement } from "./dom.js";
import { dateAndTime, number } from "./format.js";
import { hint, table } from "./widgets.js";

/**
 * @typedef {{name: string, values: (number | null | undefined)[]}} Series A value for each time.
 * @typedef {object} Plot
 * @property {string} title
 * @property {number[]} times Seconds since 1970, oldest first.
 * @property {Series[]} series
 * @property {boolean} [scores] The values are percentages, and not counts.
 * @property {string} whenEmpty What to do if there are no values.
 */

const HEIGHT = 190;
const MARGIN = { top: 10, right: 12, bottom: 26, left: 44 };
const MOST_DOTS = 40;
const DAY = 86400;

/**
 * Round numbers that cover a range.
 * @param {number} low
 * @param {number} high
 */
function ticksOver(low, high) {
  const rough = Math.max((high - low) / 4, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(low / step);
  const last = Math.max(Math.ceil(high / step), first + 1);
  return Array.from({ length: last - first + 1 }, (_, i) => (first + i) * step);
}

/**
 * @param {number} time
 * @param {number} duration Of the whole plot.
 */
function timeLabel(time, duration) {
  /** @type {Intl.DateTimeFormatOptions} */
  let parts = { month: "short", day: "numeric" };
  if (duration < 3 * DAY) parts = { weekday: "short", hour: "numeric", minute: "2-digit" };
  if (duration < 600) parts = { timeStyle: "medium" };
  return new Date(time * 1000).toLocaleString(undefined, parts);
}

/**
 * @param {Plot} plot
 * @param {Series} series
 */
const pointsOf = ({ times }, { values }) =>
  values.flatMap((value, i) => (typeof value === "number" ? [{ time: times[i], value }] : []));

/**
 * @param {Plot} plot
 * @param {number} width
 */
function drawing(plot, width) {
  const { title, times, series, scores } = plot;
  const values = series.flatMap((line) => pointsOf(plot, line)).map(({ value }) => value);
  const low = values.reduce((a, b) => Math.min(a, b));
  const high = values.reduce((a, b) => Math.max(a, b));
  const ticks = scores
    ? ticksOver(Math.max(0, low - 2), Math.min(100, high + 2))
    : ticksOver(0, high);
  const [left, right, bottom] = [MARGIN.left, width - MARGIN.right, HEIGHT - MARGIN.bottom];
  const duration = times[times.length - 1] - times[0];
  const x = (/** @type {number} */ time) =>
    left + (right - left) * (duration > 0 ? (time - times[0]) / duration : 0.5);
  const y = (/** @type {number} */ value) =>
    bottom - ((bottom - MARGIN.top) * (value - ticks[0])) / (ticks[ticks.length - 1] - ticks[0]);

  const grid = ticks.flatMap((tick) => [
    svgElement("line", { class: "grid", x1: left, x2: right, y1: y(tick), y2: y(tick) }),
    svgElement(
      "text",
      { x: left - 8, y: y(tick) + 4, "text-anchor": "end" },
      tick.toLocaleString("en", { notation: "compact" }),
    ),
  ]);
  const anchors =
    duration === 0 ? { middle: 0 } : { start: 0, ...(width > 420 && { middle: 0.5 }), end: 1 };
  const dates = Object.entries(anchors).map(([anchor, share]) => {
    const time = times[0] + share * duration;
    return svgElement(
      "text",
      { x: x(time), y: HEIGHT - 6, "text-anchor": anchor },
      timeLabel(time, duration),
    );
  });
  const lines = series.map((line, i) => {
    const points = pointsOf(plot, line);
    const dots = (points.length > MOST_DOTS ? points.slice(-1) : points).map(({ time, value }) =>
      svgElement(
        "circle",
        { cx: x(time), cy: y(value), r: 3 },
        svgElement(
          "title",
          {},
          `${line.name}: ${number(value, scores ? 1 : 0)}, ${dateAndTime(time)}`,
        ),
      ),
    );
    const path = points.map(({ time, value }) => `${x(time)},${y(value)}`).join(" ");
    return svgElement(
      "g",
      { class: `series-${i}` },
      svgElement("polyline", { points: path }),
      dots,
    );
  });
  const label = `${title}, over time. The numbers follow.`;
  return svgElement(
    "svg",
    { width, height: HEIGHT, role: "img", "aria-label": label },
    grid,
    dates,
    lines,
  );
}

/** @param {Plot} plot */
function legend(plot) {
  const items = plot.series.map((line, i) => {
    const latest = pointsOf(plot, line).at(-1);
    const sample = svgElement(
      "svg",
      { class: `series-${i}`, width: 24, height: 8, "aria-hidden": "true" },
      svgElement("polyline", { points: "0,4 24,4" }),
    );
    return (
      latest &&
      element(
        "li",
        {},
        sample,
        line.name,
        element("b", {}, number(latest.value, plot.scores ? 1 : 0)),
      )
    );
  });
  return element("ul", { class: "legend" }, items);
}

/** @param {Plot} plot */
function numbers({ title, times, series, scores }) {
  const details = element("details", {}, element("summary", {}, "Numbers"));
  const addTable = () => {
    const rows = times.map((time, i) => [
      dateAndTime(time),
      ...series.map(({ values }) => number(values[i], scores ? 1 : 0)),
    ]);
    details.append(table(title, ["Time", ...series.map(({ name }) => name)], rows.reverse()));
  };
  details.addEventListener("toggle", addTable, { once: true });
  return details;
}

/** @param {Plot} plot */
export function plotFigure(plot) {
  const figure = element("figure", { class: "card stack" }, element("figcaption", {}, plot.title));
  if (plot.series.every((line) => pointsOf(plot, line).length === 0)) {
    figure.append(hint(plot.whenEmpty));
    return figure;
  }
  // Drawn at its true width, since scaling would shrink the labels on a phone.
  const canvas = element("div", { class: "plot" });
  new ResizeObserver(() => fill(canvas, drawing(plot, canvas.clientWidth))).observe(canvas);
  figure.append(canvas, legend(plot), numbers(plot));
  return figure;
}
