from tests.api.conftest import emulator, shared_emulator, start_emulator

__all__ = ["emulator", "shared_emulator", "start_emulator"]
