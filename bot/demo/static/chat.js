// Keeps the phone in step with the server, and sends it what the person does.

import { drawMessage, element, quote } from "./messages.js";

const TOAST_MILLISECONDS = 3500;
const $ = (id) => document.getElementById(id);

let person;
let place = "private";
let screen;
let replyTo = null;
let drawn = new Map(); // a message's JSON, and its node
let drawnChoices;
let latestRefresh = 0;
let toastTimer;

const chatPath = () => `/people/${person}/${place}`;
const get = async (path) => (await fetch(path)).json();

async function act(action, body, query = {}) {
  const response = await fetch(`${chatPath()}/${action}?${new URLSearchParams(query)}`, { method: "POST", body });
  if (!response.ok) {
    toast(await response.text());
    return {};
  }
  await refresh();
  return response.json();
}

const actions = {
  command: (text) => say("send", text.includes("@") ? text : text + screen.addressee),
  reply: (message) => {
    setReply(message);
    $("text").focus();
  },
  view: (url) => {
    $("viewed").src = url;
    $("viewer").showModal();
  },
  tap: async (message, data) => {
    const answer = await act("tap", data, { message: message.id });
    if (answer.url) await actions.follow(answer.url);
    else if (answer.text) (answer.alert ? showAlert : toast)(answer.text);
  },
  follow: async (url) => {
    if (/^(https?:\/\/)?t\.me\//.test(url)) await show(person, (await act("open", url)).place ?? place);
    else if (/^https?:\/\//.test(url)) window.open(url, "_blank", "noreferrer");
  },
};

async function say(action, body, query = {}) {
  const reply = replyTo?.id ?? 0;
  setReply(null);
  $("menu").hidden = true;
  await act(action, body, { ...query, reply });
  $("scroller").scrollTop = 0;
}

async function show(newPerson, newPlace) {
  if (newPerson !== person || newPlace !== place) {
    [person, place, screen, drawn] = [newPerson, newPlace, undefined, new Map()];
    $("messages").replaceChildren();
    $("menu").hidden = $("toast").hidden = true;
    setReply(null);
  }
  await refresh();
  $("scroller").scrollTop = 0;
}

async function refresh() {
  const turn = ++latestRefresh;
  const [cast, next] = await Promise.all([get("/people"), get(chatPath())]);
  if (turn !== latestRefresh) return;
  if (next.prompt && next.prompt !== screen?.prompt) {
    setReply(next.messages.find((message) => message.id === next.prompt));
  }
  screen = next;
  drawChoices(cast);
  drawChat();
}

function drawChoices({ people, group }) {
  const choices = JSON.stringify([people, person, place]);
  if (choices === drawnChoices) return;
  drawnChoices = choices;
  const choice = (label, chosen, onclick) => element("button", { ariaPressed: String(chosen), onclick }, label);
  $("people").replaceChildren(
    ...people.map(({ id, name, new: isNew }) =>
      choice(isNew ? `${name} (new)` : name, id === person, () => show(id, place)),
    ),
  );
  $("places").replaceChildren(
    choice("Chat with the bot", place === "private", () => show(person, "private")),
    choice(group, place === "group", () => show(person, "group")),
  );
}

function drawChat() {
  const empty = screen.messages.length === 0;
  $("phone").className = place;
  $("title").textContent = screen.title;
  $("avatar").textContent = [...screen.title][0];
  $("subtitle").textContent = screen.subtitle;
  $("description").textContent = screen.description;
  $("description").hidden = !empty || !screen.description;
  $("start").hidden = !empty;
  $("composer").hidden = empty;
  // Unchanged messages keep their nodes, so pictures do not flicker and taps are not lost.
  const before = drawn;
  drawn = new Map(
    screen.messages.map((message) => {
      const key = JSON.stringify(message);
      return [key, before.get(key) ?? drawMessage(message, actions)];
    }),
  );
  for (const [key, node] of before) if (!drawn.has(key)) node.remove();
  [...drawn.values()].forEach((node, index) => {
    if (!node.isConnected) $("messages").insertBefore(node, $("messages").children[index] ?? null);
  });
}

function drawMenu(typed) {
  const entries = screen.menu.filter(({ command }) => `/${command}`.startsWith(typed));
  $("menu").hidden = !typed || entries.length === 0;
  $("menu").replaceChildren(
    ...entries.map(({ command, description }) => {
      const onclick = () => (takeText(), actions.command(`/${command}`));
      return element("button", { onclick }, description, element("small", {}, `/${command}`));
    }),
  );
}

function setReply(message) {
  replyTo = message;
  $("replying").hidden = !message;
  $("replied").replaceChildren(message ? quote(message) : "");
  $("text").placeholder = message?.placeholder ?? "Message";
}

function takeText() {
  const text = $("text").value;
  $("text").value = "";
  return text;
}

function toast(text) {
  $("toast").textContent = text;
  $("toast").hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("toast").hidden = true), TOAST_MILLISECONDS);
}

function showAlert(text) {
  $("alert-text").textContent = text;
  $("alert").showModal();
}

$("composer").onsubmit = (event) => {
  event.preventDefault();
  if ($("text").value.trim()) say("send", takeText());
};
$("text").onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  $("composer").requestSubmit();
};
$("text").oninput = () => drawMenu($("text").value);
$("open-menu").onclick = () => drawMenu($("menu").hidden ? "/" : "");
$("start").onclick = () => actions.command("/start");
$("cancel-reply").onclick = () => setReply(null);
$("attach").onclick = () => $("file").click();
$("file").onchange = async () => {
  const [file] = $("file").files;
  if (file) await say("upload", file, { name: file.name, caption: takeText() });
  $("file").value = "";
};

try {
  let version = await get("/changes");
  await show((await get("/people")).people[0].id, place);
  for (;;) {
    version = await get(`/changes?seen=${version}`);
    await refresh();
  }
} catch {
  showAlert("The demo has stopped. Start it again with: tossup demo");
}
