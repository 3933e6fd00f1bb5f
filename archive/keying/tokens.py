"""A task's name in the browser. Its id would show when it was made, and so give a check away."""

from django.utils.crypto import constant_time_compare, salted_hmac

DIGITS = 12


def token_of(pk: int) -> str:
    seal = _digest("seal", str(pk))
    return f"{seal}{pk ^ int(_digest('mask', seal), 16):0{DIGITS}x}"


def pk_of(token: str) -> int:
    pk = int(token[DIGITS:], 16) ^ int(_digest("mask", token[:DIGITS]), 16)
    if not constant_time_compare(token_of(pk), token):
        raise ValueError(token)
    return pk


def _digest(use: str, text: str) -> str:
    return salted_hmac(f"task {use}", text, algorithm="sha256").hexdigest()[:DIGITS]


class TokenConverter:
    regex = f"[0-9a-f]{{{2 * DIGITS}}}"

    def to_python(self, value: str) -> int:
        return pk_of(value)

    def to_url(self, value: int) -> str:
        return token_of(int(value))
