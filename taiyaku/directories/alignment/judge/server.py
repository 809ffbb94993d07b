"""Asking an OpenAI-compatible server. Nothing that the server writes is shown or kept, since it may echo the key."""

import os
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from taiyaku.directories.alignment.judge.prompt import INSTRUCTIONS, Prompt
from taiyaku.errors import TaiyakuError

KEY_VARIABLE, OPENAI_KEY_VARIABLE = "TAIYAKU_JUDGE_KEY", "OPENAI_API_KEY"
OPENAI_ORIGIN = ("https", "api.openai.com")
LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")
TIMEOUT_SECONDS = 120
RETRIES = 4  # by the client, which backs off and obeys Retry-After
MOST_TOKENS = 2048  # a model's reasoning counts too
# The client adds others from OPENAI_* variables, which are meant for OpenAI alone.
PLAIN_HEADERS = {"host", "accept", "accept-encoding", "connection", "content-length", "content-type", "user-agent"}
REFUSED_REQUEST = (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY)
PASSING_TROUBLE = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.CONFLICT, HTTPStatus.TOO_MANY_REQUESTS)
# The codes and types of errors that concern one question alone.
UNFIT_QUESTION = ("context_length_exceeded", "exceed_context_size_error", "content_filter", "invalid_prompt")


class NoReply(Exception):
    """A request failed in a way that a later one may not."""


class UnfitQuestion(NoReply):
    """The server works, but does not take this text."""


class Server:
    def __init__(self, url: str, model: str) -> None:
        try:
            import openai
        except ImportError:
            raise TaiyakuError("--judge needs an extra: run pip install '.[judge]' in taiyaku's folder") from None
        address = urlsplit(url)
        self.host, self._model = address.netloc, model
        self._is_openai = (address.scheme, address.hostname) == OPENAI_ORIGIN
        self._key = _read_key(self._is_openai)
        self._has_replied = False
        self._unsupported: set[str] = set()
        # Text goes to the server that was named: past no redirect, and through no proxy if that server is local.
        transport = openai.DefaultHttpxClient(
            follow_redirects=False,
            trust_env=address.hostname not in LOOPBACK_HOSTS,
            event_hooks={"request": [self._set_headers]},
        )
        self._client = openai.OpenAI(
            base_url=url.rstrip("/").removesuffix("/chat/completions"),
            api_key="unused",
            timeout=TIMEOUT_SECONDS,
            max_retries=RETRIES,
            http_client=transport,
        )

    def close(self) -> None:
        self._client.close()

    def ask(self, prompt: Prompt) -> str | None:
        """One of the prompt's answers, or None if the model gave another, refused, or was cut off."""
        import openai

        try:
            text = _reply_text(self._complete(prompt))
        except openai.APIStatusError as error:
            raise self._explain(error.status_code, error.code) from None
        except openai.APITimeoutError:
            raise NoReply("timed out") from None
        except openai.APIConnectionError:
            raise self._trouble("cannot be reached", "check --judge, and that the server is running") from None
        except (openai.APIError, ValueError, LookupError, TypeError, AttributeError):
            raise self._trouble("sent no chat completion", "check --judge, which usually ends in /v1") from None
        self._has_replied = True
        return prompt.read(text)

    def _complete(self, prompt: Prompt) -> Any:
        """Servers differ in the options that they take, so the first request drops those that are refused."""
        import openai

        messages: Any = [{"role": "system", "content": INSTRUCTIONS}, {"role": "user", "content": prompt.text}]
        while True:
            options = {name: value for name, value in _options(prompt).items() if name not in self._unsupported}
            try:
                return self._client.chat.completions.create(model=self._model, messages=messages, **options)
            except openai.APIStatusError as error:
                if error.code in UNFIT_QUESTION or error.type in UNFIT_QUESTION:
                    raise UnfitQuestion("found the text too long, or filtered it") from None
                if self._has_replied or not options or error.status_code not in REFUSED_REQUEST:
                    raise
                self._unsupported.add(next((name for name in options if name in error.message), next(iter(options))))

    def _set_headers(self, request: Any) -> None:
        for name in () if self._is_openai else set(request.headers) - PLAIN_HEADERS:
            del request.headers[name]
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"

    def _explain(self, status: int, code: str | None) -> Exception:
        if code == "insufficient_quota":
            return self._trouble("says that the quota is used up", "check the account")
        if status in PASSING_TROUBLE or status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            return NoReply(f"answered HTTP {status}")
        if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            what = "refused the key" if self._key else "wants a key"
            return self._trouble(f"{what} (HTTP {status})", f"put the right one in {KEY_VARIABLE}")
        return self._trouble(f"answered HTTP {status}", "check --judge-model, and --judge, which usually ends in /v1")

    def _trouble(self, what: str, advice: str) -> Exception:
        """Before the first reply it is a mistake in the settings."""
        return NoReply(what) if self._has_replied else TaiyakuError(f"the judge at {self.host} {what}: {advice}")


def _read_key(is_openai: bool) -> str:
    for name in (KEY_VARIABLE, OPENAI_KEY_VARIABLE) if is_openai else (KEY_VARIABLE,):
        if key := os.environ.get(name, "").strip():
            if not (key.isascii() and key.isprintable()):
                raise TaiyakuError(f"{name} holds a character that no key has")
            return key
    return ""


def _options(prompt: Prompt) -> dict[str, Any]:
    """The least widely supported first."""
    schema = {
        "type": "object",
        "properties": {"answer": {"type": "string", "enum": prompt.answers}},
        "required": ["answer"],
        "additionalProperties": False,
    }
    return {
        "response_format": {"type": "json_schema", "json_schema": {"name": "answer", "strict": True, "schema": schema}},
        "max_completion_tokens": MOST_TOKENS,
        "temperature": 0,
    }


def _reply_text(completion: Any) -> str:
    choice = completion.choices[0]
    content = choice.message.content
    return content if isinstance(content, str) and choice.finish_reason not in ("length", "content_filter") else ""
