"""What the `list*` actions answer: made-up keys that open nothing."""

import base64
import hmac

from bicepvm.arm.errors import Json
from bicepvm.arm.ids import Address, same
from bicepvm.arm.storage.state import key_of


def made_up_keys(address: Address, action: str, salt: str) -> Json:
    """Each service has its own names for them, so all the common ones are there."""
    answer: Json = {"keys": []}
    for number, rank in enumerate(("primary", "secondary"), 1):
        digest = hmac.digest(salt.encode(), key_of(f"{address.id}#{number}").encode(), "sha512")
        key = base64.b64encode(digest).decode()
        answer["keys"].append({"keyName": f"key{number}", "value": key, "permissions": "FULL"})
        names = (f"key{number}", f"{rank}Key", f"{rank}MasterKey", f"{rank}SharedKey")
        answer |= dict.fromkeys(names, key)
        answer[f"{rank}ConnectionString"] = (
            f"Endpoint=sb://{address.names[0]}.servicebus.windows.net/;"
            f"SharedAccessKeyName={address.names[-1]};SharedAccessKey={key}"
        )
    if same(address.type, "Microsoft.Storage/storageAccounts") and same(action, "listKeys"):
        return {"keys": answer["keys"]}
    return answer | {"keyName": address.names[-1], "value": []}
