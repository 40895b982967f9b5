// What the cards say of each run at the play bar's step.

import { find, setText } from "../dom.js";
import { unpack } from "../drawing/arrays.js";

const FIT_DIGITS = 6;

/** @param {number} value @param {number} digits */
function written(value, digits) {
  const short = Number(value.toPrecision(digits));
  const isPlain = !short || (Math.abs(short) >= 1e-4 && Math.abs(short) < 1e6);
  return (isPlain ? `${short}` : short.toExponential().replace("+", "")).replaceAll("-", "−");
}

/** Whole amounts are written out, as people write prices. @param {number} value */
function amount(value) {
  const isLarge = Math.abs(value) >= 10 ** FIT_DIGITS && Math.abs(value) < 1e15;
  return isLarge ? value.toFixed(0).replace("-", "−") : written(value, FIT_DIGITS);
}

/** To a thousandth of the view. @param {number} value @param {number} low @param {number} high */
function coordinate(value, low, high) {
  if (Math.abs(value - low) > 1000 * (high - low)) return written(value, 3);
  const unit = 10 ** Math.floor(Math.log10((high - low) / 1000));
  return written(Math.round(value / unit) * unit, 12);
}

/** @param {import("../page.js").Page} page @param {number} time */
export function showCards({ root, paths, facts }, time) {
  const { loss: lossWord, waiting = "", moving = "" } = find(root, ".runs").dataset;
  const step = Math.floor(time);
  const [left, right, bottom, top] = facts.view;
  for (const [index, { x, y, loss, data }] of paths.entries()) {
    const row = Math.min(step, loss.length - 1);
    const [across, up] = [coordinate(x[row], left, right), coordinate(y[row], bottom, top)];
    // With many parameters, x and y are only a shadow of the point.
    const place = facts.fixed
      ? ""
      : facts.variable
        ? `${facts.variable} = ${across} · `
        : `(${across}, ${up}) · `;
    setText(
      find(root, `[data-now-of="${index}"]`),
      row < 0 ? "" : `${place}${lossWord} ${written(loss[row], 3)}`,
    );

    const outcome = find(root, `[data-outcome-of="${index}"]`);
    const isKnown = step >= data.knownAt;
    setText(outcome, isKnown ? data.words : step ? moving : waiting);
    const kind = isKnown ? data.outcome : "";
    if (outcome.dataset.outcome !== kind) outcome.dataset.outcome = kind;

    const caption = root.querySelector(`[data-fit-of="${index}"]`);
    if (caption) setText(caption, data.model.fit ? fitWords(caption, data.model.fit, row) : "");
  }
}

/** @param {Element} caption @param {NonNullable<RunData["model"]["fit"]>} fit @param {number} row */
function fitWords(caption, fit, row) {
  const [before, between, after] = fit.words;
  const [w, b] = [unpack(fit.w)[row], unpack(fit.b)[row]];
  const equation = `${before}${amount(w)}${between}${b < 0 ? "−" : "+"} ${amount(Math.abs(b))}${after}`;
  return `${caption.getAttribute("data-step")} ${row}: ${equation}`;
}
