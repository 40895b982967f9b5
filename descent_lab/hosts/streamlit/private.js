// Every use of a part of Streamlit's page that it does not promise to keep. private.py has the server's.
// tests/delivery/test_private_parts.py notices when an upgrade breaks one.

const CONNECTION = "data-test-connection-state";

/** Shows the element in place of Streamlit's own tree, which fades and may remount during a rerun. @param {HTMLElement} element */
export function takeOver(element) {
  element.dataset.reactAriaTopLayer = "true"; // or Streamlit's dialogs would make it inert
  document.body.classList.add("taken-over");
}

/** @param {(connected: boolean) => void} changed @param {AbortSignal} signal */
export function watchConnection(changed, signal) {
  const app = document.querySelector(`[${CONNECTION}]`);
  if (!app) return;
  const observer = new MutationObserver(() => changed(app.getAttribute(CONNECTION) === "CONNECTED"));
  observer.observe(app, { attributeFilter: [CONNECTION] });
  signal.addEventListener("abort", () => observer.disconnect());
}

/** Community Cloud serves the app in a frame under /~/+/, and visitors come by the address above it. */
export function publicAddress() {
  return location.origin + location.pathname.replace(/~\/\+\/?$/, "");
}
