// Themes, paper, and the start.

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

// A browser may refuse a page its storage. The theme then lasts until it is closed.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

const storedTheme = withStorage(storage => storage.getItem("dvmstat-theme"));
let dark = storedTheme ? storedTheme === "dark" : prefersDark.matches;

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
byID("theme").onclick = () => {
  setDark(!dark);
  withStorage(storage => storage.setItem("dvmstat-theme", dark ? "dark" : "light"));
};

// While it prints, Chromium also says that print does not match. The layout must not follow that.
let inPrintJob = false;
for (const type of ["beforeprint", "afterprint"]) {
  addEventListener(type, () => {
    inPrintJob = type === "beforeprint";
    setPrinting(inPrintJob);
  });
}
matchMedia("print").onchange = event => setPrinting(inPrintJob || event.matches);

let pageWidth = innerWidth;
addEventListener("resize", () => {
  if (innerWidth !== pageWidth && !inPrintJob) repaint();
  pageWidth = innerWidth;
});

for (const Part of data.runs ? [Tree, Flame, Listing, Ranks, Timeline] : []) new Part();
data.ledgers?.forEach((content, position) => new Ledger(content, position));
state = parseAddress(location.hash);
repaint();

// A link opens at what it is about. After a reload, the browser knows where the user was.
if (data.runs && performance.getEntriesByType("navigation")[0]?.type === "navigate") {
  if (chosen.iv.up || chosen.advice || chosen.missing !== undefined) reveal(byID("detail"));
  else if (byID("ledger-" + state.ledger) && state.run === undefined) reveal(byID("ledger-" + state.ledger));
  else if (state.run !== undefined && data.runs.length > 1) reveal(byID("run-part"));
}
