from tests.deploy.conftest import apply, deploy, sandbox, whatif

__all__ = ["apply", "deploy", "sandbox", "whatif"]
