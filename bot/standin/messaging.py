"""The Bot API's methods that send, edit and delete messages, with their limits."""

import io

from PIL import Image

from bot.standin import markup
from bot.standin.calls import File, Json, Refusal, bad_request
from bot.standin.chats import Chat
from bot.standin.faults import FloodLimits
from bot.standin.messages import Message
from bot.standin.world import World

MAX_BUTTONS = 100
MAX_ROW = 8
MAX_DATA_BYTES = 64
MAX_PHOTO_BYTES = 10 * 2**20
MAX_UPLOAD_BYTES = 50 * 2**20
DELETE_WINDOW = 48 * 3600
NOT_MODIFIED = (
    "message is not modified: specified new message content and reply markup are exactly the same "
    "as a current content and reply markup of the message"
)


def chat_of(world: World, parameters: Json) -> Chat:
    """The chat that a call names, if the bot can act in it."""
    if "chat_id" not in parameters:
        raise bad_request("chat_id is empty")
    chat = world.chats.get(parameters["chat_id"])
    if chat is None:
        raise bad_request("chat not found")
    chat.require_bot()
    return chat


class Messaging:
    def __init__(self, world: World, flood_limits: FloodLimits | None) -> None:
        self._world = world
        self._flood_limits = flood_limits

    def send_message(self, parameters: Json) -> Json:
        message = self._draft(parameters, "text messages")
        message.text, message.entities, message.html = _text(parameters)
        return self._post(message)

    def send_photo(self, parameters: Json) -> Json:
        message = self._draft(parameters, "photos")
        message.text, message.entities, message.html = _caption(parameters)
        message.photo = self._file(parameters, "photo")
        size = _photo_size(message.photo)
        message.content = {"photo": [self._world.store(message.photo) | size]}
        return self._post(message)

    def send_document(self, parameters: Json) -> Json:
        message = self._draft(parameters, "documents")
        message.text, message.entities, message.html = _caption(parameters)
        message.document = file = self._file(parameters, "document")
        message.content = {"document": self._world.store(file) | {"file_name": file.name}}
        return self._post(message)

    def send_chat_action(self, parameters: Json) -> bool:
        _topic(chat_of(self._world, parameters), parameters)
        if not parameters.get("action"):
            raise bad_request("wrong parameter action in request")
        return True

    def edit_message_text(self, parameters: Json) -> Json:
        message = self._editable(parameters)
        if message.photo or message.document:
            raise bad_request("there is no text in the message to edit")
        return self._edit(message, *_text(parameters), _keyboard(parameters))

    def edit_message_reply_markup(self, parameters: Json) -> Json:
        old = self._editable(parameters)
        return self._edit(old, old.text, old.entities, old.html, _keyboard(parameters))

    def delete_message(self, parameters: Json) -> bool:
        chat = chat_of(self._world, parameters)
        message = chat.find(parameters.get("message_id"))
        if message is None:
            raise bad_request("message to delete not found")
        admin = chat.statuses[self._world.bot] == "administrator"
        allowed = message.from_bot or admin or chat.kind == "private"
        if not allowed or self._world.now() - message.date > DELETE_WINDOW:
            raise bad_request("message can't be deleted")
        chat.delete(message)
        return True

    def _draft(self, parameters: Json, kind: str) -> Message:
        chat = chat_of(self._world, parameters)
        if chat.bot_muted:
            raise bad_request(f"not enough rights to send {kind} to the chat")
        message = Message(chat, self._world.bot, markup=_keyboard(parameters))
        message.topic = _topic(chat, parameters)
        message.silent = bool(parameters.get("disable_notification"))
        if reply := parameters.get("reply_parameters"):
            message.reply_to = chat.find(reply.get("message_id"))
            if message.reply_to:
                message.topic = message.topic or message.reply_to.topic
            elif not reply.get("allow_sending_without_reply"):
                raise bad_request("message to be replied not found")
        return message

    def _file(self, parameters: Json, name: str) -> File:
        given = parameters.get(name)
        if given is None:
            raise bad_request(f"there is no {name} in the request")
        file = given if isinstance(given, File) else self._world.files.get(given)
        if file is None:
            raise bad_request("wrong file identifier/HTTP URL specified")
        if not file.content:
            raise bad_request("file must be non-empty")
        if len(file.content) > MAX_UPLOAD_BYTES:
            raise Refusal(413, "Request Entity Too Large")
        return file

    def _post(self, message: Message) -> Json:
        self._meter(message.chat, edit=False)
        return message.chat.post(message).to_json()

    def _editable(self, parameters: Json) -> Message:
        message = chat_of(self._world, parameters).find(parameters.get("message_id"))
        if message is None:
            raise bad_request("message to edit not found")
        # Only a message with an inline keyboard, or with none, can be edited.
        if not message.from_bot or message.markup.keys() - {"inline_keyboard"}:
            raise bad_request("message can't be edited")
        return message

    def _edit(
        self, message: Message, text: str, entities: list[Json], html: str, keyboard: Json
    ) -> Json:
        if keyboard.keys() - {"inline_keyboard"}:
            raise bad_request("inline keyboard expected")
        if (text, entities, keyboard) == (message.text, message.entities, message.markup):
            raise bad_request(NOT_MODIFIED)
        self._meter(message.chat, edit=True)
        message.text, message.entities, message.html = text, entities, html
        message.markup, message.edit_date = keyboard, int(self._world.now())
        return message.to_json()

    def _meter(self, chat: Chat, edit: bool) -> None:
        if self._flood_limits:
            self._flood_limits.admit(chat.id, self._world.now(), edit)


def _text(parameters: Json) -> tuple[str, list[Json], str]:
    source = parameters.get("text", "")
    text, entities = markup.read(source, parameters.get("parse_mode"))
    if not text:
        raise bad_request("message text is empty")
    if len(text) > markup.MAX_TEXT:
        raise bad_request("message is too long")
    return text, entities, source


def _caption(parameters: Json) -> tuple[str, list[Json], str]:
    source = parameters.get("caption", "")
    text, entities = markup.read(source, parameters.get("parse_mode"))
    if len(text) > markup.MAX_CAPTION:
        raise bad_request("message caption is too long")
    return text, entities, source


def _topic(chat: Chat, parameters: Json) -> int | None:
    topic = parameters.get("message_thread_id")
    if topic and topic not in chat.topics:
        raise bad_request("message thread not found")
    if topic and not chat.topics[topic]:
        raise bad_request("TOPIC_CLOSED")
    return topic


def _keyboard(parameters: Json) -> Json:
    keyboard = parameters.get("reply_markup") or {}
    if not isinstance(keyboard, dict):
        raise bad_request("can't parse reply keyboard markup JSON object")
    if "inline_keyboard" not in keyboard:
        return keyboard
    rows = [row for row in keyboard["inline_keyboard"] if row]
    if sum(map(len, rows)) > MAX_BUTTONS or any(len(row) > MAX_ROW for row in rows):
        raise bad_request("reply markup is too long")
    for row in rows:
        for button in row:
            _check_button(button)
    return {"inline_keyboard": rows} if rows else {}


def _check_button(button: Json) -> None:
    if not button.get("text"):
        raise bad_request('can\'t parse inline keyboard button: Field "text" must be non-empty')
    if not button.keys() - {"text", "style"}:
        raise bad_request("text buttons are unallowed in the inline keyboard")
    if not 1 <= len(button.get("callback_data", "-").encode()) <= MAX_DATA_BYTES:
        raise bad_request("BUTTON_DATA_INVALID")
    if "url" in button and not markup.LINK.fullmatch(button["url"]):
        raise bad_request("BUTTON_URL_INVALID")


def _photo_size(photo: File) -> Json:
    if len(photo.content) > MAX_PHOTO_BYTES:
        raise bad_request("file is too big")
    try:
        width, height = Image.open(io.BytesIO(photo.content)).size
    except OSError:
        raise bad_request("IMAGE_PROCESS_FAILED") from None
    if width + height > 10_000 or max(width, height) > 20 * min(width, height):
        raise bad_request("PHOTO_INVALID_DIMENSIONS")
    return {"width": width, "height": height}
