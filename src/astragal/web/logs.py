"""Nothing of ours logs a key. This blanks any that a fault or a library would."""

import logging
import re
from traceback import format_exception
from typing import Any

_SECRET = re.compile(
    r"[\w-]{23,}\.[\w-]{6,}\.[\w-]{27,}"  # a Discord bot's token
    r"|[\w-]{43,}"  # a key, or the token of a reply in Discord
    r"|(?<=/join/)[\w-]+|(?<=code=)[\w-]+"
    r"|(?<=:)[^\s/@:]+(?=@)",  # a password in an address
    re.ASCII,
)


def blanked(text: str) -> str:
    return _SECRET.sub("[hidden]", text)


class _Blanked(logging.LogRecord):
    def __init__(self, *args: Any, **keywords: Any) -> None:
        super().__init__(*args, **keywords)
        if self.exc_info and self.exc_info[1]:
            self.exc_text = blanked("".join(format_exception(self.exc_info[1])).rstrip())

    def getMessage(self) -> str:
        return blanked(super().getMessage())


def keep_keys_out_of_logs() -> None:
    logging.setLogRecordFactory(_Blanked)
