"""The shipped nginx configuration, in a real nginx, in front of two app processes."""

import os
import re
import shutil
import socketserver
import subprocess
import tempfile
import threading
import time
import urllib.request
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests import harness

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
BOWL = "surface=bowl&start=1,1&opt=gd:alpha=0.1"

pytestmark = harness.needs("nginx", found=NGINX)


class Names(socketserver.UDPServer):
    """Stands in for Docker's DNS. A name in `known` is 127.0.0.1, and any other does not exist."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), None)
        self.known = {"app1", "app2"}

    def finish_request(self, request, address):
        query, channel = request
        identifier, question = query[:2], query[12:]
        name = question[1 : 1 + question[0]].decode()
        # RFC 1035: flags and counts, the question again, and then a record that lives for a day.
        if name in self.known:
            header, record = "8180 0001 0001 0000 0000", "c00c 0001 0001 00015180 0004 7f000001"
        else:
            header, record = "8183 0001 0000 0000 0000", ""
        reply = identifier + bytes.fromhex(header) + question + bytes.fromhex(record)
        channel.sendto(reply, address)


@pytest.fixture
def names():
    with Names() as running:
        threading.Thread(target=running.serve_forever, daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture
def replicas():
    """Two fresh processes, by their ports."""
    with ExitStack() as stack:
        started = [stack.enter_context(harness.server()) for _ in range(2)]
        yield {url.rpartition(":")[2]: process for url, process in started}


def wait_for_status(url, wanted):
    for _ in range(300):
        with suppress(OSError):
            try:
                status = urllib.request.urlopen(f"{url}/_stcore/health").status
            except urllib.error.HTTPError as error:
                status = error.code
            if status == wanted:
                return
        time.sleep(0.1)
    pytest.fail(f"{url} never answered with {wanted}")


@contextmanager
def nginx(replicas, names):
    """Yields its address. It names the replica that answered in a header that only tests add."""
    first, second = replicas
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        values = {
            "LISTEN": f"127.0.0.1:{harness.free_port()}",
            "APP1": f"app1:{first}",
            "APP2": f"app2:{second}",
            "RESOLVER": f"127.0.0.1:{names.server_address[1]}",
            "CACHE": f"{folder}/cache",
        }
        compose = (harness.ROOT / "deploy/compose.yaml").read_text()
        assert all(f"      {name}: " in compose for name in values)
        template = (harness.ROOT / "deploy/nginx.conf.template").read_text()
        site = re.sub(r"\$\{(\w+)\}", lambda found: values[found[1]], template)
        temporary = "".join(
            f"{kind}_temp_path {folder}/{kind};"
            for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        settings = Path(folder, "nginx.conf")
        settings.write_text(
            f"daemon off; pid {folder}/pid; events {{}} http {{ {temporary} access_log off;\n"
            + site.replace("server {", "server { add_header X-Replica $upstream_addr;")
            + "}"
        )
        process = subprocess.Popen([NGINX, "-e", "stderr", "-c", settings])
        try:
            yield f"http://{values['LISTEN']}"
        finally:
            process.terminate()
            process.wait()


def test_shares_iframe_works_in_another_sites_page(browser, replicas, names):
    with nginx(replicas, names) as url, browser.new_context() as context:
        wait_for_status(url, 200)
        # Only the replica that gets this visitor has run the script, and so has the page's files.
        frame = f'<iframe src="{url}/?{BOWL}&embed=true" width="100%" height="600"></iframe>'
        with harness.web_page(frame) as port:
            page, refused = context.new_page(), []
            page.on("response", lambda reply: reply.status < 400 or refused.append(reply.url))
            page.goto(f"http://classroom.test:{port}/")
            drawn = page.frame_locator("iframe").locator(".stage .js-plotly-plot")
            expect(drawn).to_be_visible(timeout=60_000)
        assert refused == []


def test_a_visitor_outlives_their_replica(visit, replicas, names):
    with nginx(replicas, names) as url:
        wait_for_status(url, 200)
        lab = visit(f"{url}/?{BOWL}")
        script = next(request for request in lab.requests if "/static/js/index" in request)
        again = urllib.request.Request(script, headers={"Accept-Encoding": "gzip"})
        with urllib.request.urlopen(again) as reply:
            assert (reply.headers["X-Cache"], reply.headers["Content-Encoding"]) == ("HIT", "gzip")

        # Only the visitor's replica has the page's files. This address is not in the cache yet.
        bundle = next(request for request in lab.requests if request.endswith("page.json.gz"))
        with urllib.request.urlopen(f"{bundle}?uncached") as reply:
            replicas[reply.headers["X-Replica"].rpartition(":")[2]].kill()
        lab.type("knob.0.alpha", "0.25")
        assert lab.paths()[0][1] == [0.5, 0.5]


def test_the_replicas_names_are_looked_up_again(replicas, names):
    names.known = {"app1"}
    with nginx(replicas, names) as url:
        wait_for_status(url, 200)
        names.known = set()
        wait_for_status(url, 502)
        names.known = {"app2"}
        wait_for_status(url, 200)
