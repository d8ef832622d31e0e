// Themes, paper, and the start.

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
let dark = prefersDark.matches;

function repaint(all = true) {
  document.documentElement.dataset.theme = dark && !paper.printing ? "dark" : "light";
  drawViews(all);
}

function setDark(wanted) {
  dark = wanted;
  repaint(false);
}

// On paper nothing is folded, and nothing scrolls.
let foldedOnScreen = [];

function setPrinting(printing) {
  if (printing === paper.printing) return;
  if (printing) foldedOnScreen = [...document.querySelectorAll("details:not([open])")];
  for (const details of foldedOnScreen) details.open = printing;
  paper.printing = printing;
  workingIn = null;
  repaint();
}

prefersDark.onchange = () => paper.printing || dark === prefersDark.matches || setDark(prefersDark.matches);
byID("theme").onclick = () => setDark(!dark);
addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));
matchMedia("print").onchange = event => setPrinting(event.matches);

let pageWidth = innerWidth;
addEventListener("resize", () => {
  if (innerWidth !== pageWidth) repaint();
  pageWidth = innerWidth;
});

for (const Part of [Tree, Flame, Listing, Ranks, Timeline]) new Part();
state = parseAddress(location.hash);
repaint();

// A link opens at what it is about. After a reload, the browser knows where the user was.
if (performance.getEntriesByType("navigation")[0]?.type === "navigate") {
  if (chosen.iv.up || chosen.advice) reveal(byID("detail"));
  else if (state.run !== undefined && data.runs.length > 1) reveal(byID("run-part"));
}
