// Going from state to state, and back.

// The steps of one gesture make one entry in the history. Browsers refuse to have it rewritten too often.
const journey = { gesture: null, timer: null, unwritten: false };

function rewriteAddress() {
  if (journey.unwritten) history.replaceState(null, "", addressOf(state));
  clearTimeout(journey.timer);
  journey.timer = journey.unwritten ? setTimeout(rewriteAddress, 150) : null;
  journey.unwritten = false;
}

// placeOf says where an element is in a way that outlives a redraw: an id, and the children to go down by.
function placeOf(element) {
  const steps = [];
  for (; element && !element.id; element = element.parentElement) {
    steps.unshift([...element.parentNode.children].indexOf(element));
  }
  return element && { id: element.id, steps };
}

const elementAt = ({ id, steps }) => steps.reduce((element, step) => element?.children[step], byID(id));

// moveOn adds an entry to the history, and notes in the one that it leaves where the keyboard was.
function moveOn() {
  history.replaceState({ focus: placeOf(document.activeElement) }, "");
  history.pushState(null, "", addressOf(state));
}

function visit(next, gesture = null) {
  const goesOn = gesture !== null && gesture === journey.gesture;
  const same = addressOf(next) === addressOf(state);
  if (!goesOn) rewriteAddress();
  state = next;
  if (goesOn) {
    journey.unwritten = true;
    if (!journey.timer) rewriteAddress();
  } else if (!same) {
    moveOn();
    journey.gesture = gesture;
  }
  drawViews();
}

const change = (keys, gesture) => visit({ ...state, ...keys }, gesture);
// sideBySide returns the pair of configurations, which stays while the reader opens runs.
const sideBySide = () => ({ ledger: state.ledger, a: state.a, b: state.b });
const choose = (iv, gesture) => change({ interval: iv.id, advice: undefined }, gesture);

function followAddress() {
  Object.assign(journey, { gesture: null, unwritten: false });
  workingIn = null;
  state = parseAddress(location.hash);
  drawViews();
  const focused = history.state?.focus && elementAt(history.state.focus);
  if (focused?.closest("#tree tbody")) document.querySelector('#tree [tabindex="0"]').focus({ preventScroll: true });
  else if (focused) focused.focus({ preventScroll: true });
  else if (chosen.missing !== undefined) reveal(byID("detail"));
}

// reveal scrolls to a part of the page, and takes the keyboard along.
function reveal(element) {
  element.tabIndex = -1;
  element.focus({ preventScroll: true });
  element.scrollIntoView();
}

// link leads to a state, and to the part of the page with that id.
const link = (address, show, words) => el("a", { href: address, "data-show": show }, words);

addEventListener("click", event => {
  const anchor = event.target.closest("a");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  anchor.focus({ preventScroll: true }); // also after a click on its row
  const wanted = parseAddress(anchor.hash);
  if (anchor.dataset.show) visit("ledger" in wanted ? wanted : { ...sideBySide(), ...wanted });
  else moveOn(); // Back returns from a term's definition
  reveal(byID(anchor.dataset.show ?? anchor.hash.slice(1)));
});
addEventListener("popstate", followAddress);
