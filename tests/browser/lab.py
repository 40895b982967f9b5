"""The page, as the browser tests handle it."""

from urllib.parse import parse_qs, urlsplit

PLOT = "document.querySelector('[data-testid=stage] .js-plotly-plot')"


class Lab:
    def __init__(self, page, url):
        self.page, self.errors, self.requests, self.messages = page, [], [], []
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("websocket", lambda socket: socket.on("framesent", self.messages.append))
        page.goto(url)
        self.frame = page.frames[-1]
        self.settle()

    def settle(self):
        self.frame.wait_for_selector(".lab[aria-busy=false]", timeout=60_000)
        self.frame.evaluate("new Promise(requestAnimationFrame)")

    def __getitem__(self, selector):
        return self.frame.locator(selector)

    def control(self, edit, tag=""):
        return self[f'{tag}[data-edit="{edit}"]:not([type=range])']

    def reach(self, selector):
        """The element, after opening the fold or the menu that it is in, as a visitor would."""
        element = self[selector].first
        while (openers := self[f"details:not([open]):has({selector}) > summary"]).count():
            openers.first.click()
        if not element.is_visible():
            self[f".menu:has({selector}) > [data-menu]"].first.click()
        return element

    def type(self, edit, text):
        box = self.reach(f'[data-edit="{edit}"]:not([type=range])')
        box.fill(text)
        box.press("Enter")
        self.settle()

    def choose(self, edit, value):
        if edit == "surface":
            self["[data-dialog=surfaces]"].click()
            self[f'dialog [data-edit=surface][value="{value}"]'].click()
        else:
            self.reach(f'[data-edit="{edit}"]').select_option(value)
        self.settle()

    def press(self, edit, value=None):
        self.reach(f'[data-edit="{edit}"]' + (f'[value="{value}"]' if value else "")).click()
        self.settle()

    def field(self, name):
        return parse_qs(urlsplit(self.frame.evaluate("location.href")).query).get(name, [])

    def numbers(self, name):
        return [float(part) for part in self.field(name)[0].split(",")]

    def plot(self, expression):
        """Evaluates with `plot` as the main Plotly figure."""
        return self.frame.evaluate(f"((plot) => {expression})({PLOT})")

    def paths(self):
        """The points of each run's line, as Plotly holds them."""
        return self.plot(
            "plot.data.filter((t) => t.uid?.startsWith('run0'))"
            ".map((t) => Array.from(t.x, (x, i) => [x, t.y[i]]))"
        )

    def ranges(self, panel=""):
        return self.plot(f"[...plot.layout.xaxis{panel}.range, ...plot.layout.yaxis{panel}.range]")

    def pixel(self, x, y):
        """Where Plotly itself puts a point on the screen."""
        return self.plot(
            f"""{{ const box = plot.getBoundingClientRect(), {{ xaxis, yaxis }} = plot._fullLayout;
            return [box.left + xaxis._offset + xaxis.l2p({x}),
                    box.top + yaxis._offset + yaxis.l2p({y})]; }}"""
        )

    def grab(self, selector):
        """Presses the mouse on a slider's thumb or a handle, and says where that is."""
        element = self[selector].first
        box = element.bounding_box()
        along = element.evaluate("(e) => e.max ? e.value / e.max : 0.5")
        x, y = box["x"] + 8 + along * (box["width"] - 16), box["y"] + box["height"] / 2
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        return x, y

    @property
    def step(self):
        return int(self["[data-play=scrub]"].input_value())

    @property
    def notice(self):
        return self["[data-notice=errors]"].inner_text()
