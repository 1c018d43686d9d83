"""What WhatsApp itself writes into a message, in the language of the phone."""

import re

from colldb.readers.talk.stamps import DIRECTION_MARKS


def _any_of(phrases: str) -> str:
    """They are parted by bars and line ends. A star stands for a name or the like."""
    listed = (phrase.strip() for phrase in re.split(r"[|\n]", phrases))
    return "|".join(re.escape(phrase).replace(r"\*", "[^?!]{0,80}") for phrase in listed if phrase)


_WHOLE_MESSAGES = _any_of("""
    null | This message was deleted | You deleted this message | This message was deleted by *admin*
    You deleted this message as admin | Waiting for this message | Waiting for this message. *
    Missed voice call | Missed video call | Missed group * call | Missed * call, Tap to call back
    Missed * call. Tap to call back | live location shared | view once * omitted | POLL: | EVENT:
    Messages and calls are end-to-end encrypted* | Messages to this * are now secured with *
    Diese Nachricht wurde gelöscht | Du hast diese Nachricht gelöscht | Verpasster Sprachanruf
    Diese Nachricht wurde von *Admin* gelöscht | Verpasster Videoanruf | Warte auf diese Nachricht
    Live-Standort wird geteilt | UMFRAGE:
    Ce message a été supprimé | Vous avez supprimé ce message | Ce message a été supprimé par *admin*
    Appel vocal manqué | Appel vidéo manqué | En attente de ce message | SONDAGE:
    position en direct partagée | localisation en direct partagée
    Se eliminó este mensaje | Eliminaste este mensaje | Este mensaje fue eliminado
    Llamada perdida | Llamada de voz perdida | Videollamada perdida | Esperando este mensaje
    ubicación en tiempo real compartida | ENCUESTA:
    Mensagem apagada | Esta mensagem foi apagada | Essa mensagem foi apagada | Apagou esta mensagem
    Você apagou esta mensagem | Você apagou essa mensagem | Chamada de voz perdida | ENQUETE:
    Chamada de vídeo perdida | Ligação de voz perdida | Aguardando mensagem
    Questo messaggio è stato eliminato | Hai eliminato questo messaggio | Chiamata vocale persa
    Videochiamata persa | SONDAGGIO:
    Dit bericht is verwijderd | U hebt dit bericht verwijderd | Je hebt dit bericht verwijderd
    Gemiste spraakoproep | Gemiste video-oproep | PEILING:
    Detta meddelande har raderats | Det här meddelandet har raderats | Du raderade detta meddelande
    Denne besked blev slettet | Denne meldingen ble slettet | Tämä viesti poistettiin
    Ta wiadomość została usunięta | Usunąłeś tę wiadomość | Tato zpráva byla odstraněna
    Tato zpráva byla smazána | Tuto zprávu jste odstranil/a | Zmeškaný hovor
    Bu mesaj silindi | Bu mesajı sildiniz | Cevapsız sesli arama | Cevapsız görüntülü arama
    Pesan ini dihapus | Pesan ini telah dihapus | Anda menghapus pesan ini
    Anda telah menghapus pesan ini | Panggilan suara tak terjawab | Panggilan video tak terjawab
    Данное сообщение удалено | Вы удалили данное сообщение | Пропущенный аудиозвонок
    Пропущенный видеозвонок | Це повідомлення видалено
    تم حذف هذه الرسالة | أنت حذفت هذه الرسالة | این پیام حذف شد | הודעה זו נמחקה | מחקת הודעה זו
    यह मैसेज डिलीट कर दिया गया है | यह मैसेज मिटाया गया | 这条消息已被删除 | 消息已删除 | 此訊息已刪除
    このメッセージは削除されました
""")
_ATTACHED = _any_of("""
    file attached | Datei angehängt | fichier joint | archivo adjunto | arquivo anexado | dosya ekli
    ficheiro anexado | file allegato | bestand bijgevoegd | file terlampir | файл добавлен
    bifogad fil | plik załączony | الملف مرفق
""")
_MEDIA = _any_of("""
    image | video | audio | sticker | GIF | document | Contact card | video note | Bild | Dokument
    Kontaktkarte | vidéo | imagen | imagem | vídeo | áudio | documento | immagine | figurinha
    afbeelding | gambar
""")
_OMITTED = (
    r"omitted|weggelassen|ausgelassen|omise?|absente?|retirée?|omitid[oa]|ocultad[oa]|omess[oa]"
    r"|weggelaten|tidak disertakan"
)
_EDITED = (
    r"edited|bearbeitet|modifié|editó|editad[oa]|modificato|bewerkt|düzenlendi|diedit|изменено"
    r"|redigera|rediger|muokat|edytowan|تعديل|נערכה|编辑|編輯|編集"
)
_FILE = r"[^<>\n]{1,255}\.\w{2,5}"
_NOTICE = re.compile(
    rf"(?i)(?:{_WHOLE_MESSAGES}|(?:{_MEDIA}) (?:{_OMITTED}))[.。।]?"
    r"|<[^\W\d_][^<>/=]{1,80}>"  # <Media omitted>, in any language
    r"|[^:]{1,30}: https://maps\.google\.[a-z.]+/\?q=[-\d.,]+"
    rf"|{_FILE}(?: • [^•]{{1,30}})? (?:{_MEDIA}) (?:{_OMITTED})"
)
# The last pattern knows contact cards and the phone's own names for files, and so needs no language.
_ATTACHMENT = re.compile(
    rf"(?:^{_FILE}(?: • [^<>]{{1,30}})? )?< ?[^\W\d_][^<>:]{{1,30}}: (?!//)(?P<iphone>{_FILE}) ?>"
    rf"|^(?P<android>{_FILE}) (?:\((?:{_ATTACHED})\)|<[^\W\d_][^<>]{{1,30}}>)$"
    r"|^(?P<numbered>[A-Z]{3}-\d{8}-WA\d+\.\w*|.{1,255}\.vcf) \([^()]{1,40}\)$"
)
# An iPhone puts a direction mark before its own words, also after a caption.
_IPHONE_TAIL = re.compile(rf"\u200e(?:<[^<>]*>|(?i:(?:{_MEDIA}) (?:{_OMITTED})))\s*$")
_IPHONE_DOCUMENT = re.compile(rf"{_FILE}(?: • [^•]{{1,30}})? [\u200e\u200f]")
_IN_A_LINE = re.compile(rf"(?i)<(?=[^<>]{{0,60}}(?:{_EDITED}|omitted))[^<>]{{1,80}}>\s*$")
_DOCUMENT = re.compile(r".{1,255}\.(?:pdf|docx?|xlsx?|pptx?|txt|csv|zip)")
_PLACE = re.compile(r"https://foursquare\.com/v/\w+$")  # after its name and address
_MENTION = re.compile(r"@\u2068[^\u2068\u2069]*\u2069|(?<!\S)@\+?\d{7,}")
_OPTION = re.compile(r"(?:OPTION|OPCIÓN|OPÇÃO|OPZIONE|OPTIE) ?: (.*) \([^()]*\d[^()]*\)")
_PLAIN = str.maketrans("\xa0\u202f", "  ", DIRECTION_MARKS)


def plain(text: str) -> str:
    return text.translate(_PLAIN).strip()


def attachment_in(line: str) -> str:
    """The file's name, if there is one."""
    found = _ATTACHMENT.search(plain(line))
    return found[found.lastgroup].strip() if found and found.lastgroup else ""


def _is_notice(line: str, own_mark: str) -> bool:
    """Of a message's first line."""
    text = plain(line)
    is_marked = own_mark and (line.startswith(own_mark) or _IPHONE_DOCUMENT.match(line))
    if is_marked and not text.endswith(("?", "!")):
        return True
    return bool(_NOTICE.fullmatch(_IN_A_LINE.sub("", text).strip() or text))


def typed(lines: list[str], own_mark: str) -> str:
    """What the sender wrote of a message. An iPhone starts its own words with a direction mark."""
    if len(lines) <= 3 and _PLACE.search(lines[-1]):
        return ""
    attached, is_notice = attachment_in(lines[0]), _is_notice(lines[0], own_mark)
    kept = []
    for raw in lines[1:] if is_notice else lines:
        line = plain(_MENTION.sub("", raw if attachment_in(raw) else _IPHONE_TAIL.sub("", raw)))
        line = _IN_A_LINE.sub("", _ATTACHMENT.sub("", line)).strip()
        if option := _OPTION.fullmatch(line):
            line = option[1]
        # A document's name is said again below it.
        is_title = line == attached.rpartition(".")[0] or _DOCUMENT.fullmatch(line)
        if not (is_title and (attached or is_notice)):
            kept.append(line)
    return "\n".join(kept)
