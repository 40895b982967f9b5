"""Starting the server from an installed package, with the settings that a checkout has."""

from descent_lab.hosts.streamlit.private import run_server
from descent_lab.page.assets import PACKAGE


def serve(host: str, port: int) -> None:
    # A wheel carries the scripts and their settings in site/; a checkout has them at its top.
    folder = PACKAGE / "site" if (PACKAGE / "site").is_dir() else PACKAGE.parent
    run_server(folder / "asgi.py", [f"--server.address={host}", f"--server.port={port}"])
