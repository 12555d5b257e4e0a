"""The DataStream API over HTTP, served from a sandbox."""
