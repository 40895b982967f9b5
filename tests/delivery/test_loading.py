"""The page's own files, when the server fails to deliver them."""

import math
import socket
import socketserver
import threading
from contextlib import suppress
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests import harness

BOWL = "surface=bowl&start=1,1&opt=gd:alpha=0.25"
DRAWN = ".lab[aria-busy=false] .stage .js-plotly-plot"
FAILURE = "[data-testid=load-failure]"
NOT_FOUND = b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"


class Unreliable(socketserver.ThreadingTCPServer):
    """A proxy that answers 404 for one file. Playwright's routes would turn the cache off."""

    daemon_threads = True
    request_queue_size = 64
    file = ""
    refusals_left = 0

    def __init__(self, target):
        super().__init__(("127.0.0.1", 0), None)
        self.target = ("127.0.0.1", urlsplit(target).port)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"

    def refuse(self, file, times=math.inf):
        self.file, self.refusals_left = file, times

    def finish_request(self, request, _address):
        with socket.create_connection(self.target) as app, suppress(OSError):
            threading.Thread(target=self.relay, args=(app, request), daemon=True).start()
            while sent := request.recv(65536):
                if self.refusals_left and f"{self.file} HTTP/1.1".encode() in sent:
                    self.refusals_left -= 1
                    request.sendall(NOT_FOUND)
                    break
                app.sendall(sent)

    @staticmethod
    def relay(app, browser):
        with suppress(OSError):
            while received := app.recv(65536):
                browser.sendall(received)
            browser.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def proxy(server):
    with Unreliable(server) as running:
        threading.Thread(target=running.serve_forever, daemon=True).start()
        yield running
        running.shutdown()


@pytest.mark.parametrize("file", ["plotly.js.gz", "page.json.gz"])
def test_a_file_that_fails_once_is_fetched_again(visit, proxy, file):
    proxy.refuse(file, times=1)
    lab = visit(f"{proxy.url}/?{BOWL}")
    assert proxy.refusals_left == 0
    assert lab.paths()[0][1] == [0.5, 0.5]
    expect(lab[".card"].first).to_have_css("border-radius", "10px")
    expect(lab[FAILURE]).to_have_count(0)


@pytest.mark.parametrize(
    ("file", "language", "named"),
    [
        ("plotly.js.gz", "en", "Plotly"),
        ("page.json.gz", "en", "scripts"),
        ("page.json.gz", "id", "skrip"),
    ],
)
def test_a_lasting_failure_is_named_and_not_remembered(browser, proxy, file, language, named):
    proxy.refuse(file)
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{proxy.url}/?{BOWL}&lang={language}")
        expect(page.locator(FAILURE)).to_contain_text(named, ignore_case=True, timeout=60_000)
        proxy.refuse(file, times=0)
        page.locator(f"{FAILURE} button").click()
        page.wait_for_selector(DRAWN, timeout=60_000)
        assert "surface=bowl" in page.url


def test_an_open_page_needs_no_more_files(visit, proxy):
    lab = visit(f"{proxy.url}/?{BOWL}")
    proxy.refuse(".gz")
    lab.press("mode", "step")
    expect(lab[".algorithm .result"].first).to_have_text("2")


def test_the_picture_and_the_knobs_work_before_plotly_has_come(browser, server):
    with browser.new_context(reduced_motion="reduce") as context:
        page, held, errors = context.new_page(), [], []
        page.on("pageerror", lambda error: errors.append(error))
        page.route("**/plotly.js.gz", lambda route: held.append(route))
        page.goto(f"{server}/?{BOWL}&steps=1")
        expect(page.locator(".now")).to_have_text("(0.5, 0.5) · loss 0.5", timeout=60_000)
        before = page.get_by_test_id("stage").screenshot()
        page.locator(".run input.number").fill("0.1")
        page.keyboard.press("Enter")
        expect(page.locator(".now")).to_have_text("(0.8, 0.8) · loss 1.28")
        assert page.get_by_test_id("stage").screenshot() != before
        for mode in ("3d", "swarm", "step", "rates", "basins", "side", "contour"):
            page.locator(f"[data-edit=mode][value='{mode}']").dispatch_event("click")
            expect(page.locator(".lab")).to_have_attribute("data-mode", mode)
        held[0].continue_()
        page.wait_for_selector(DRAWN, timeout=60_000)
        assert errors == []


def test_its_own_server_sends_a_first_visit_under_three_megabytes(visit):
    with harness.server(harness.ROOT / "asgi.py") as (url, _process):
        lab = visit(f"{url}/?{BOWL}")
        sizes = lab.page.evaluate(
            "performance.getEntriesByType('resource').map((r) => r.transferSize)"
        )
        assert 2e6 < sum(sizes) < 3e6
        expect(lab["#splash"]).to_be_attached()
        expect(lab["#splash"]).to_be_hidden()
