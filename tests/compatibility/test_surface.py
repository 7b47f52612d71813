from tests.compatibility import surface


def test_no_public_route_flag_or_python_name_has_gone():
    promised = set(surface.PROMISED.read_text().splitlines())

    assert {"route GET /api/inbox", "command unswayed export --org", "python review"} <= promised
    assert promised - surface.names() == set()
