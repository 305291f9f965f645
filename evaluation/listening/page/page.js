// Runs the test that trials.js describes. Plain scripts, because modules and fetch fail on a file: address.
"use strict";

const SECONDS_PER_TRIAL = { rhyme: 5, sentence: 18, naturalness: 7, quality: 7 };
const PARTS = {
  rhyme: {
    question: "Which word did you hear?",
    advice: "If you are not sure, pick the closest.",
  },
  sentence: {
    question: "Type the sentence that you heard.",
    advice: "The words are real, but the sentence makes no sense. Type ? if you caught none of it.",
  },
  naturalness: {
    question: "How natural does this voice sound?",
    advice: "Excellent is just like a person speaking.",
    scale: ["Poor", "Fair", "Good", "Very good", "Excellent"],
  },
  quality: {
    question: "What is the overall quality of this voice?",
    advice: "Think of all that you heard in this round.",
    scale: ["Very low", "Low", "Medium", "High", "Very high"],
  },
};
const FIRST_RELEASE_STORE = `listening-test-${TEST.header.test_id}`;
const STORE = `${FIRST_RELEASE_STORE}-`;
const PATIENCE_MS = 8000;
const DOUBLE_CLICK_MS = 500;
const DOUBLE_CLICK_PIXELS = 30;

const element = (id) => document.getElementById(id);
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const audio = element("audio");
const randomBelow = (n) => Math.floor(Math.random() * n);
const linkedNumber = Number(new URLSearchParams(location.search).get("listener")) || null;

adoptFirstReleaseSitting();

// A sitting is one listener's test: { name, number, listener, group, order, answers, skipped, nSaved }.
// Each is stored under its own name, so that people can share a browser. A reload keeps history.state.
let sitting = restore(history.state?.name ?? linkedNumber);
let current = null; // The trial on the screen.
let isHeard = false;
let isStopped = false;
let stallTimer = null;
let screensShown = 0;
let lastClick = null;

// That page kept one unnamed sitting, and a listener may be in the middle of it when a test is refreshed.
function adoptFirstReleaseSitting() {
  try {
    const stored = JSON.parse(localStorage.getItem(FIRST_RELEASE_STORE));
    if (!stored) return;
    const number = Number(stored.listener.match(/^L(\d*)-/)[1]) || null;
    const name = number && !restore(number) ? number : stored.listener;
    localStorage.setItem(STORE + name, JSON.stringify({ ...stored, name, number, skipped: [], nSaved: 0 }));
    localStorage.removeItem(FIRST_RELEASE_STORE);
  } catch {
    // Without storage there is nothing to adopt.
  }
}

function restore(name) {
  try {
    const stored = JSON.parse(localStorage.getItem(STORE + name));
    const isWhole = stored.answers && stored.skipped && stored.order.length === TEST.groups[stored.group].length;
    return isWhole ? stored : null;
  } catch {
    return null;
  }
}

function storedSittings() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(STORE));
    return keys.map((key) => restore(key.slice(STORE.length))).filter(Boolean);
  } catch {
    element("unsaved").hidden = false;
    return [];
  }
}

function store() {
  try {
    localStorage.setItem(STORE + sitting.name, JSON.stringify(sitting));
  } catch {
    element("unsaved").hidden = false;
  }
}

function newSitting(number) {
  const group = number ? (number - 1) % TEST.groups.length : randomBelow(TEST.groups.length);
  const code = crypto.getRandomValues(new Uint32Array(2)).reduce((text, n) => text + n.toString(36), "");
  const listener = `L${number ?? ""}-${code}`;
  const order = shuffled(TEST.groups[group].keys());
  return { name: number ?? listener, number, listener, group, order, answers: {}, skipped: [], nSaved: 0 };
}

function switchTo(chosen) {
  sitting = chosen;
  isStopped = false;
  history.replaceState({ name: chosen?.name ?? "" }, "");
  if (chosen) goOn();
  else show();
}

function shuffled(items) {
  const result = [];
  for (const item of items) result.splice(randomBelow(result.length + 1), 0, item);
  return result;
}

function trialsOf({ group, order }) {
  return order.flatMap((block, round) => TEST.groups[group][block].map((trial) => ({ ...trial, round })));
}

const countAnswers = ({ answers }) => Object.keys(answers).length;
const isToDo = ({ clip }) => !(clip in sitting.answers) && !sitting.skipped.includes(clip);
const fileName = () => `response-${sitting.listener}.json`;

function show() {
  const trials = sitting ? trialsOf(sitting) : [];
  const toDo = trials.filter(isToDo);
  current = isStopped ? null : toDo[0];
  let screen = "welcome";
  if (sitting) screen = current ? "trial" : "finish";
  for (const id of ["loading", "welcome", "trial", "finish"]) element(id).hidden = id !== screen;
  screensShown += 1;
  audio.pause();
  if (screen === "welcome") showWelcome();
  else if (screen === "trial") showTrial(trials.length - toDo.length, trials.length);
  else showFinish(toDo.length, trials.length);
}

function showWelcome() {
  const seconds = TEST.groups[0].flat().reduce((sum, trial) => sum + SECONDS_PER_TRIAL[trial.part], 0);
  element("rounds").textContent = TEST.groups[0].length;
  element("minutes").textContent = `${Math.max(2, Math.round(seconds / 60))} minutes`;
  // Once the link's number is taken, it is not offered to the next person.
  element("number").value = restore(linkedNumber) ? "" : linkedNumber;
  const rows = storedSittings().map(sittingRow);
  element("sittings").replaceChildren(...rows);
  element("earlier").hidden = rows.length === 0;
}

function sittingRow(stored) {
  const who = stored.number ? `Listener ${stored.number}` : "No number";
  const erase = () => {
    if (!confirm("This erases these answers from the browser. Have they been saved and sent?")) return;
    localStorage.removeItem(STORE + stored.name);
    show();
  };
  const row = make("div", { className: "actions" });
  row.append(
    make("span", { textContent: `${who}: ${countAnswers(stored)} of ${trialsOf(stored).length} answered` }),
    make("button", { type: "button", textContent: "Continue", onclick: () => switchTo(restore(stored.name)) }),
    make("button", { type: "button", textContent: "Erase", onclick: erase }),
  );
  return row;
}

function showTrial(done, total) {
  const { question, advice, scale } = PARTS[current.part];
  const options = scale ?? shuffled(current.choices ?? []);
  const isTyped = options.length === 0;
  const who = sitting.number ? `Listener ${sitting.number} · ` : "";
  element("place").textContent = `${who}Round ${current.round + 1} of ${sitting.order.length}`;
  Object.assign(element("progress"), { max: total, value: done });
  element("question").textContent = question;
  element("advice").textContent = advice;
  Object.assign(element("choices"), { hidden: isTyped, className: current.part });
  element("choices").replaceChildren(...options.map((text, i) => choice(text, i + 1, scale ? i + 1 : text)));
  Object.assign(element("typed"), { hidden: !isTyped, value: "", maxLength: TEST.maxTypedChars });
  element("keys").textContent = isTyped
    ? "Keys: Esc plays again, Enter goes on."
    : `Keys: 1 to ${options.length} choose, R or Esc plays again, Enter goes on.`;
  isHeard = false;
  audio.src = current.audio;
  showTrouble("");
  tell("");
  focusTrial();
}

function focusTrial() {
  element(current.part === "sentence" ? "typed" : "question").focus();
}

function choice(text, key, value) {
  const label = make("label");
  label.append(make("input", { type: "radio", name: "choice", value }), make("kbd", { textContent: key }), text);
  return label;
}

function showFinish(nToDo, total) {
  const { listener, answers, skipped, nSaved } = sitting;
  const nAnswered = countAnswers(sitting);
  const isSaved = nSaved === nAnswered;
  let heading = "Thank you. One step is left.";
  if (nAnswered === 0) heading = "There are no answers to save.";
  else if (isSaved) heading = "Thank you. Your answers are saved.";
  else if (nToDo) heading = "Save your answers so far.";
  element("thanks").textContent = heading;
  element("count").textContent =
    `You answered ${nAnswered} of ${total} clips${skipped.length ? `, and skipped ${skipped.length}` : ""}.`;
  element("sending").textContent = isSaved
    ? `Find ${fileName()} in your downloads, and send it to the person who gave you this test.`
    : "Save your answers, and send the file to the person who gave you this test.";
  element("save").textContent = isSaved ? "Save again" : "Save my answers";
  element("copy").value = JSON.stringify({ ...TEST.header, source: "person", listener, answers, skipped }, null, 1);
  element("saving").hidden = nAnswered === 0;
  element("resume").hidden = nToDo === 0;
  element("unskip").hidden = skipped.length === 0;
  element("thanks").focus();
}

function answer() {
  if (current.part === "sentence") return element("typed").value.trim() || null;
  const chosen = element("choices").querySelector(":checked");
  return chosen && (PARTS[current.part].scale ? Number(chosen.value) : chosen.value);
}

function tell(message, isWarning = false) {
  Object.assign(element("status"), { textContent: message, className: isWarning ? "warning" : "faint" });
  element("next").setAttribute("aria-disabled", !isHeard || answer() === null);
}

// Skipping is offered only here: listeners who could skip what they dislike would bias the scores.
function showTrouble(cause) {
  clearTimeout(stallTimer);
  element("trouble").hidden = !cause;
  element("skip").hidden = isHeard;
  element("cause").textContent = cause;
  if (cause) element("play").textContent = "Try again";
  else element("play").textContent = isHeard ? "Play again" : "Play";
}

// A host that hangs raises no error: the clip just stops moving.
function watchForStall() {
  clearTimeout(stallTimer);
  stallTimer = setTimeout(() => {
    if (!current || audio.paused) return;
    showTrouble("The clip is slow to load. Check your connection.");
    tell("");
  }, PATIENCE_MS);
}

function play() {
  // A new address, so that no cache answers with the same failure.
  if (!element("trouble").hidden) audio.src = `${current.audio}?try=${Date.now()}`;
  showTrouble("");
  audio.currentTime = 0;
  tell("Playing…");
  watchForStall();
  audio.play().catch((error) => {
    if (current && error.name === "NotAllowedError") tell("Press Play to listen.");
  });
}

function goOn() {
  store();
  show();
  if (current) play();
}

function submitTrial() {
  if (!isHeard) return tell("Listen to the end of the clip first.", true);
  if (answer() === null) return tell("Give an answer first.", true);
  sitting.answers[current.clip] = answer();
  goOn();
}

// The second half of a double click would land on whatever the first half brought up.
function dropSecondClick(event) {
  if (event.detail === 0) return; // From the keyboard.
  if (lastClick && lastClick.screensShown !== screensShown) {
    // Two taps of a finger may each count as a first click.
    const isNear = Math.hypot(event.screenX - lastClick.x, event.screenY - lastClick.y) < DOUBLE_CLICK_PIXELS;
    if (isNear && (event.detail > 1 || event.timeStamp - lastClick.time < DOUBLE_CLICK_MS)) {
      event.preventDefault();
      event.stopPropagation();
      return;
    }
  }
  if (event.type === "click") lastClick = { x: event.screenX, y: event.screenY, time: event.timeStamp, screensShown };
}
for (const type of ["mousedown", "click"]) document.addEventListener(type, dropSecondClick, { capture: true });

element("welcome").addEventListener("submit", (event) => {
  event.preventDefault();
  const number = element("number").valueAsNumber || null;
  switchTo(restore(number) ?? newSitting(number));
});

element("trial").addEventListener("submit", (event) => {
  event.preventDefault();
  submitTrial();
});
element("trial").addEventListener("input", () => tell(audio.paused || !element("trouble").hidden ? "" : "Playing…"));
element("play").addEventListener("click", () => {
  play();
  focusTrial();
});
element("skip").addEventListener("click", () => {
  sitting.skipped.push(current.clip);
  goOn();
});
element("stop").addEventListener("click", () => {
  isStopped = true;
  show();
});

audio.addEventListener("timeupdate", () => {
  if (!audio.paused) watchForStall();
});
audio.addEventListener("ended", () => {
  if (!current) return;
  isHeard = true;
  showTrouble("");
  tell("");
});
audio.addEventListener("error", () => {
  if (!current) return;
  const isLocal = location.protocol === "file:";
  const remedy = isLocal ? "If you were sent a zip file, unzip all of it." : "Check your connection.";
  showTrouble(`The clip did not load. ${remedy}`);
  tell("");
});

document.addEventListener("keydown", (event) => {
  if (!current || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const radios = element("choices").querySelectorAll("input");
  const radio = radios[Number(event.key) - 1];
  if (event.key === "Escape" || (radios.length && event.key.toLowerCase() === "r")) play();
  else if (event.key === "Enter" && event.target.tagName !== "BUTTON") submitTrial();
  else if (radio) {
    radio.click();
    radio.focus();
  } else return;
  event.preventDefault();
});

element("save").addEventListener("click", () => {
  const file = new Blob([element("copy").value], { type: "application/json" });
  make("a", { href: URL.createObjectURL(file), download: fileName() }).click();
  sitting.nSaved = countAnswers(sitting);
  store();
  show();
});
element("copy").addEventListener("focus", () => element("copy").select());
element("resume").addEventListener("click", () => switchTo(sitting));
element("unskip").addEventListener("click", () => switchTo({ ...sitting, skipped: [] }));
element("restart").addEventListener("click", () => switchTo(null));

// Another tab has moved on with this listener: follow it, so that neither overwrites the other's answers.
window.addEventListener("storage", (event) => {
  if (!sitting || event.key !== STORE + sitting.name) return;
  sitting = restore(sitting.name);
  show();
});

show();
