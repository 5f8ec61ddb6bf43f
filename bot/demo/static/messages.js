// Draws messages. People's and the bot's words only ever enter the page as text nodes.

const TAGS = {
  bold: "b",
  italic: "i",
  underline: "u",
  strikethrough: "s",
  spoiler: "mark",
  code: "code",
  pre: "pre",
  blockquote: "blockquote",
  expandable_blockquote: "blockquote",
};

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

export function quote({ sender, text }) {
  return element("div", { className: "quote" }, element("b", {}, sender), element("span", {}, text));
}

// `actions` has tap(message, data), follow(url), command(text), view(url) and reply(message).
export function drawMessage(message, actions) {
  if (message.notice) return element("div", { className: "notice" }, message.notice);
  const time = new Date(message.date * 1000).toLocaleTimeString([], { timeStyle: "short" });
  const words = styled(message.text, 0, message.text.length, [...message.entities], actions);
  const bubble = element(
    "div",
    { className: "bubble", ondblclick: () => actions.reply(message) },
    element("div", { className: "sender" }, message.sender),
    message.quote && quote(message.quote),
    message.photo && photo(message.photo, actions),
    message.document && attachment(message.document),
    element("span", { className: "text" }, ...words),
    element("time", {}, time),
  );
  const rows = message.keyboard.map((row) =>
    element("div", { className: "row" }, ...row.map((key) => button(message, key, actions))),
  );
  const initial = element("span", { className: "initial" }, [...message.sender][0]);
  return element("div", { className: message.mine ? "message mine" : "message" }, initial, bubble, ...rows);
}

// Entities come outermost first, and count UTF-16 units as JavaScript's strings do.
function styled(text, start, end, entities, actions) {
  const nodes = [];
  while (entities.length && entities[0].offset < end) {
    const entity = entities.shift();
    const from = Math.max(entity.offset, start);
    const to = Math.min(entity.offset + entity.length, end);
    const node = entityNode(entity, text.slice(from, to), actions);
    node.append(...styled(text, from, to, entities, actions));
    nodes.push(text.slice(start, from), node);
    start = to;
  }
  return [...nodes, text.slice(start, end)];
}

function entityNode(entity, words, actions) {
  const link = (title, action) =>
    element("a", { href: "#", title, onclick: (event) => (event.preventDefault(), action()) });
  if (entity.type === "bot_command") return link("", () => actions.command(words));
  if (entity.type === "url") return link("", () => actions.follow(words));
  if (entity.type === "text_link") return link(entity.url, () => actions.follow(entity.url));
  return element(entity.type === "mention" ? "a" : (TAGS[entity.type] ?? "span"));
}

function photo({ file_id, width, height }, actions) {
  const src = `/files/${file_id}`;
  const onclick = () => actions.view(src);
  return element("img", { className: "photo", alt: "Picture", src, width, height, onclick });
}

function attachment({ file_id, file_name, file_size }) {
  const size = element("small", {}, `${(file_size / 1024).toFixed(1)} KB`);
  return element("a", { className: "document", href: `/files/${file_id}`, download: "" }, file_name, size);
}

function button(message, key, actions) {
  const className = `${key.style ?? ""} ${key.url ? "link" : ""}`;
  const node = element("button", { className }, key.text);
  node.onclick = async () => {
    node.ariaBusy = "true";
    await (key.url ? actions.follow(key.url) : actions.tap(message, key.callback_data));
    node.ariaBusy = "false";
  };
  return node;
}
