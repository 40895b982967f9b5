// Two fingers zoom a picture, which Plotly leaves undone. Until they lift, it is only stretched.

/** @typedef {{factor: number, from: [number, number], to: [number, number]}} Pinched how much larger, and the middle of the fingers */

const LIMITS = [0.1, 10];

/** @param {HTMLElement} layer @param {(pinched: Pinched) => void} done */
export function watchPinch(layer, done) {
  /** @type {{box: DOMRect, spread: number, pinched: Pinched} | undefined} */
  let gesture;
  const measure = (/** @type {TouchList} */ fingers, /** @type {DOMRect} */ box) => {
    const [a, b] = [fingers[0], fingers[1]];
    /** @type {[number, number]} */
    const middle = [(a.clientX + b.clientX) / 2 - box.left, (a.clientY + b.clientY) / 2 - box.top];
    return { middle, spread: Math.max(Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY), 1) };
  };

  const follow = (/** @type {TouchEvent} */ event) => {
    if (event.touches.length < 2) return;
    event.preventDefault();
    event.stopPropagation(); // or Plotly would go on panning with the first finger
    const box = gesture?.box ?? layer.getBoundingClientRect();
    const { middle, spread } = measure(event.touches, box);
    gesture ??= { box, spread, pinched: { factor: 1, from: middle, to: middle } };
    const factor = Math.min(Math.max(spread / gesture.spread, LIMITS[0]), LIMITS[1]);
    const { from } = Object.assign(gesture.pinched, { factor, to: middle });
    const [across, down] = [0, 1].map((axis) => middle[axis] - factor * from[axis]);
    layer.style.transform = `translate(${across}px, ${down}px) scale(${factor})`;
  };
  const lift = () => {
    const pinched = gesture?.pinched;
    gesture = undefined;
    if (!pinched) return;
    // After Plotly has ended the pan that the first finger began.
    setTimeout(() => {
      layer.style.transform = "";
      done(pinched);
    });
  };
  const options = { capture: true, passive: false };
  for (const type of /** @type {const} */ (["touchstart", "touchmove"]))
    layer.addEventListener(type, follow, options);
  for (const type of ["touchend", "touchcancel"]) layer.addEventListener(type, lift, options);
}
