from tests.debates.conftest import hold

__all__ = ["hold"]
