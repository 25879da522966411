"""Check the WeChat signatures and safe mode against published test vectors."""

import json
import sys

from benchmarks.common import SHARED, print_table
from opinion.config import Config
from opinion.delivery.wechat import answer
from opinion.delivery.wechat_cipher import SafeMode, signature
from opinion.model import wall_clock


def main():
    vectors = json.loads((SHARED / "services/samples/wechat/test-vectors.json").read_text(encoding="utf-8"))
    plain, aes = vectors["plain_signature"], vectors["aes"]
    config = Config(SHARED, {"OPINION_WECHAT_TOKEN": plain["token"]})
    mode, text = SafeMode(aes["encoding_aes_key"], aes["receiver_id"]), aes["plaintext"].encode()

    def verify(**changes):
        return answer(None, config, "GET", {**plain, "echostr": "echo", **changes}, b"", wall_clock())

    checks = {
        "Verification is echoed": verify().body == "echo",
        "Another nonce is refused": verify(nonce="1").status == 403,
        "Message signature": signature(aes["token"], aes["timestamp"], aes["nonce"], aes["encrypt"])
        == aes["msg_signature"],
        "Decryption": mode.decrypt(aes["encrypt"]) == text,
        "Encryption pads to the same length": len(mode.encrypt(text)) == len(aes["encrypt"]),
    }
    print_table(("Check", "Passed"), checks.items())
    sys.exit(not all(checks.values()))


if __name__ == "__main__":
    main()
