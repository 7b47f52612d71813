"""nginx as the manual prints it, but for its addresses and its TLS lines."""

import re

from tests.manual.pages import ROOT
from tests.programs import listening, program

MANUAL = (ROOT / "docs/operations.md").read_text()


def nginx(example, server, port, folder, more=""):
    site = re.findall(r"```nginx\n(.*?)```", MANUAL, re.DOTALL)[example]
    site = re.sub(r"listen .*", f"listen 127.0.0.1:{port}; {more}", site)
    site = re.sub(r" *ssl_.*\n", "", site).replace("http://127.0.0.1:8000", server.url)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    (file := folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}"
        f"http {{ access_log off; {paths} {site} }}"
    )
    return listening([program("nginx"), "-e", "stderr", "-c", file], port)
