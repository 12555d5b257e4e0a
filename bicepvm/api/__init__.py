"""The REST clients, and the wire profile that they share with the emulator."""
