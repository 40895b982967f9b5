// The fields of the link that change without the server: the paused step, the lesson's phase, and the
// axis whose numbers are shown. The browser writes them into the link, which every request then carries.

/** @param {string} link @param {string} name @param {string} text empty to leave the field out */
function withField(link, name, text) {
  if ((new URLSearchParams(link).get(name) ?? "") === text) return link;
  const others = link.split("&").filter((field) => !field.startsWith(`${name}=`));
  return [...others, ...(text ? [`${name}=${text}`] : [])].join("&");
}

/** The step for the link's `at`, if it needs one. @param {import("../page.js").Page} page */
function stepOf({ player, lesson, facts }) {
  if (lesson.phase === "predict") return lesson.askedStep;
  // Without `at` a link shows the end, except in a view of one step, which then picks an early step.
  const atEnd = player.finished && !facts.traits.isOfOneStep;
  return player.playing || atEnd ? null : Math.round(player.time);
}

/** Has the channel emit "moment" if that changes its link. @param {import("../page.js").Page} page */
export function noteMoment(page) {
  const { source, lesson, facts, numbers } = page;
  const fields = {
    numbers: numbers === "x" ? "" : numbers,
    at: `${stepOf(page) ?? ""}`,
    phase: facts.page?.asks && lesson.phase !== "predict" ? lesson.phase : "",
  };
  const before = source.link;
  for (const [name, text] of Object.entries(fields)) source.link = withField(source.link, name, text);
  if (source.link === before) return;
  source.dispatchEvent(new Event("moment"));
  if (source.dialog) source.ask(); // Share is showing the link from before
}
