"""The signatures and the safe mode of a WeChat Official Account."""

import base64
import hashlib
import hmac
import secrets
from dataclasses import dataclass, field

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.padding import PKCS7

_PADDING = PKCS7(256)  # WeChat pads to 32 bytes, twice the block of AES.


def signature(*parts: str) -> str:
    return hashlib.sha1("".join(sorted(parts)).encode(errors="replace")).hexdigest()


def is_signed(claimed: str, *parts: str) -> bool:
    return claimed.isascii() and hmac.compare_digest(claimed, signature(*parts))


@dataclass(frozen=True)
class SafeMode:
    encoding_key: str = field(repr=False)  # The 43 characters of EncodingAESKey.
    app_id: str

    def encrypt(self, text: bytes) -> str:
        plain = secrets.token_bytes(16) + len(text).to_bytes(4) + text + self.app_id.encode()
        padder, encryptor = _PADDING.padder(), self._cipher().encryptor()
        padded = padder.update(plain) + padder.finalize()
        return base64.b64encode(encryptor.update(padded) + encryptor.finalize()).decode()

    def decrypt(self, encrypted: str) -> bytes:
        """Raises ValueError unless it was encrypted with this key, for this account."""
        unpadder, decryptor = _PADDING.unpadder(), self._cipher().decryptor()
        padded = decryptor.update(base64.b64decode(encrypted)) + decryptor.finalize()
        plain = unpadder.update(padded) + unpadder.finalize()
        end = 20 + int.from_bytes(plain[16:20])
        if plain[end:] != self.app_id.encode():
            raise ValueError("the message is for another account")
        return plain[20:end]

    def _cipher(self) -> Cipher[modes.CBC]:
        key = base64.b64decode(self.encoding_key + "=")
        return Cipher(algorithms.AES256(key), modes.CBC(key[:16]))
