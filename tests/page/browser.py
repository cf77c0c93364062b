"""Drives a headless Chromium through its DevTools pipe, with the standard library only."""

import contextlib
import fcntl
import json
import os
import select
import shutil
import subprocess
import tempfile
import time

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--remote-debugging-pipe",
]
PATIENCE = 60
KEY_CODES = {"Tab": 9, "Enter": 13, "ArrowDown": 40}


class Browser:
    """One tab. `problems` collects the page's errors and console messages, and `requests` what it fetched."""

    def __init__(self):
        self.folder = tempfile.mkdtemp(prefix="wavemeter-browser-")
        self.problems, self.requests = [], []
        self.unread, self.last_id, self.loaded, self.session = b"", 0, False, None
        commands, self.to_browser = os.pipe()
        self.from_browser, answers = os.pipe()

        def place_pipes():  # Chromium reads descriptor 3 and writes 4.
            high = [fcntl.fcntl(pipe, fcntl.F_DUPFD, 10) for pipe in (commands, answers)]
            os.dup2(high[0], 3)
            os.dup2(high[1], 4)

        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        command = [CHROMIUM, *FLAGS, *as_root, f"--user-data-dir={self.folder}", "about:blank"]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(command, preexec_fn=place_pipes, close_fds=False, **quiet)
        os.close(commands)
        os.close(answers)
        self.call("Browser.grantPermissions", permissions=["clipboardReadWrite", "clipboardSanitizedWrite"])
        tab = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=tab, flatten=True)["sessionId"]
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def close(self):
        os.close(self.to_browser)  # which ends the browser
        try:
            self.process.wait(20)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
        os.close(self.from_browser)
        # Its helper processes may still be writing there.
        shutil.rmtree(self.folder, ignore_errors=True)

    def receive(self):
        while b"\0" not in self.unread:
            ready = select.select([self.from_browser], [], [], PATIENCE)[0]
            piece = os.read(self.from_browser, 1 << 20) if ready else b""
            if not piece:
                raise RuntimeError("Chromium does not answer")
            self.unread += piece
        text, _, self.unread = self.unread.partition(b"\0")
        message = json.loads(text)
        event = message.get("method")
        if event in ("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"):
            self.problems.append(message["params"])
        if event == "Network.requestWillBeSent":
            self.requests.append(message["params"]["request"]["url"])
        self.loaded |= event == "Page.loadEventFired"
        return message

    def call(self, method, **params):
        self.last_id += 1
        request = {"id": self.last_id, "method": method, "params": params}
        if self.session:
            request["sessionId"] = self.session
        os.write(self.to_browser, json.dumps(request).encode() + b"\0")
        while (answer := self.receive()).get("id") != self.last_id:
            pass
        if "error" in answer:
            raise RuntimeError(f"{method}: {answer['error']}")
        return answer["result"]

    def load(self, method, **params):
        self.loaded = False
        self.call(method, **params)
        while not self.loaded:
            self.receive()

    def open(self, path, fragment=""):
        # To a page that is open already, a new fragment is no new load.
        self.load("Page.navigate", url="about:blank")
        self.load("Page.navigate", url=path.as_uri() + (fragment and f"#{fragment}"))

    def emulate(self, width=1400, scheme="light", media="screen"):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=900, deviceScaleFactor=1, mobile=False)
        self.call(
            "Emulation.setEmulatedMedia", media=media, features=[{"name": "prefers-color-scheme", "value": scheme}]
        )

    def evaluate(self, script):
        answer = self.call("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(f"{script[:300]}: {answer['exceptionDetails']}")
        return answer["result"].get("value")

    def wait_until(self, script):
        deadline = time.monotonic() + PATIENCE
        while True:
            # A page that is being left answers with an error.
            with contextlib.suppress(RuntimeError):
                if self.evaluate(f"Boolean({script})"):
                    return
            if time.monotonic() > deadline:
                raise RuntimeError(f"never true: {script}")
            time.sleep(0.02)

    def go_back(self):
        history = self.call("Page.getNavigationHistory")
        self.call("Page.navigateToHistoryEntry", entryId=history["entries"][history["currentIndex"] - 1]["id"])

    def each(self, selector, expression):
        """What the expression gives for each element `e`."""
        return self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map((e) => {expression})")

    def texts(self, selector):
        return [text.replace("\xa0", " ") for text in self.each(selector, "e.innerText ?? e.textContent")]

    def text(self, selector):
        return self.texts(selector)[0]

    def count(self, selector):
        return len(self.each(selector, "0"))

    def element(self, selector, text=None):
        """A script for the first one that is shown, and has that text."""
        has_text = "true" if text is None else f"e.textContent === {json.dumps(text)}"
        return f"[...document.querySelectorAll({json.dumps(selector)})].find((e) => e.checkVisibility() && {has_text})"

    def point_at(self, selector, text=None):
        measure = 'e.scrollIntoView({block: "center"}); return e.getClientRects()[0].toJSON();'
        box = self.evaluate(f"((e) => {{ {measure} }})({self.element(selector, text)})")
        place = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        self.call("Input.dispatchMouseEvent", type="mouseMoved", **place)
        return place

    def click(self, selector, text=None):
        self.click_at(self.point_at(selector, text))

    def click_at(self, place):
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **place)

    def press(self, key):
        for kind in ("keyDown", "keyUp"):
            text = "\r" if key == "Enter" and kind == "keyDown" else ""
            self.call("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=KEY_CODES[key], text=text)

    def type_into(self, selector, text):
        self.evaluate(f"((e) => {{ e.focus(); e.select(); }})({self.element(selector)})")
        self.call("Input.insertText", text=text)

    def choose(self, selector, value):
        change = f"e.value = {json.dumps(str(value))}; e.dispatchEvent(new Event('change'));"
        self.evaluate(f"((e) => {{ {change} }})({self.element(selector)})")
