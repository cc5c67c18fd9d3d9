"""Headless Chromium, driven as a person would: by what the page says, and where it says it."""

import shutil

from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException, TimeoutException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

PATIENCE_SECONDS = 60
DESKTOP = {"width": 1200, "height": 800, "mobile": False}
PHONE = {"width": 360, "height": 740, "mobile": True}
COSTLY_FEATURES = (
    "BackForwardCache",
    "RenderDocument",
    "SpareRendererForSitePerProcess",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxPopup",
)

FIND_CONTROL = """
const [name] = arguments;
const scope = document.querySelector("dialog[open]") ?? document;
const nameOf = (node) => (node.labels?.[0] ?? node).textContent.trim();
return [...scope.querySelectorAll("a, button:enabled, input, textarea, summary")].find(
  (node) => node.checkVisibility() && (nameOf(node).startsWith(name) || node.ariaLabel === name));
"""

# Measures with the browser's own ranges, so that it shares no arithmetic with the pages.
LOCATE_WORD = """
const [word] = arguments;
const passage = (document.querySelector("dialog[open]") ?? document).querySelector(".passage");
const nodes = document.createTreeWalker(passage, NodeFilter.SHOW_TEXT);
while (nodes.nextNode() && !nodes.currentNode.data.includes(word));
const range = new Range();
range.setStart(nodes.currentNode, nodes.currentNode.data.indexOf(word));
range.setEnd(nodes.currentNode, range.startOffset + word.length);
passage.scrollIntoView({block: "nearest"});
const frame = passage.getBoundingClientRect();
let box = range.getBoundingClientRect();
if (box.top < frame.top || box.bottom > frame.bottom) passage.scrollTop += box.top - frame.top - 60;
box = range.getBoundingClientRect();
return {x: box.left + box.width * 0.7, y: box.top + box.height / 2};
"""


class Browser:
    def __init__(self):
        options = webdriver.ChromeOptions()
        # Chromium's sandbox does not start as root, which is how containers run tests.
        for flag in ("headless=new", "no-sandbox", "disable-dev-shm-usage", "disable-gpu"):
            options.add_argument(f"--{flag}")
        # Each of these starts a process or keeps a page alive, which no test needs.
        options.add_argument("--disable-site-isolation-trials")
        options.add_argument(f"--disable-features={','.join(COSTLY_FEATURES)}")
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        self.driver = webdriver.Chrome(
            service=Service(shutil.which("chromedriver")), options=options
        )
        self.resize(DESKTOP)

    def quit(self):
        self.driver.quit()

    def devtools(self, command, **parameters):
        return self.driver.execute_cdp_cmd(command, parameters)

    def script(self, source, *arguments):
        return self.driver.execute_script(source, *arguments)

    def resize(self, screen):
        self.devtools("Emulation.setDeviceMetricsOverride", deviceScaleFactor=1, **screen)
        self.devtools("Emulation.setTouchEmulationEnabled", enabled=screen["mobile"])

    def console_errors(self):
        return [entry["message"] for entry in self.driver.get_log("browser")]

    def until(self, condition, description):
        wait = WebDriverWait(self.driver, PATIENCE_SECONDS, 0.02, [StaleElementReferenceException])
        try:
            return wait.until(lambda _: condition())
        except TimeoutException:
            page = "\n".join(self.texts("body") + self.console_errors())
            raise AssertionError(f"Waited in vain for {description}, on:\n{page}") from None

    def texts(self, selector):
        source = "return [...document.querySelectorAll(arguments[0])].map((n) => n.textContent)"
        return self.script(source, selector)

    def see(self, text, within="main"):
        self.until(lambda: any(text in found for found in self.texts(within)), repr(text))

    def find(self, selector):
        return self.until(lambda: self.driver.find_elements(By.CSS_SELECTOR, selector), selector)[0]

    def control(self, name):
        return self.until(lambda: self.script(FIND_CONTROL, name), f"the control {name!r}")

    def click(self, name):
        self.until(lambda: self.control(name).click() or True, f"a click on {name!r}")

    def value(self, name):
        return self.control(name).get_property("value")

    def write(self, name, text):
        """Replaces a field's text. Unlike chromedriver's typing, it takes any character."""
        self.script("arguments[0].focus(); arguments[0].select()", self.control(name))
        self.devtools("Input.insertText", text=text)

    def press(self, *keys):
        self.driver.switch_to.active_element.send_keys(*keys)

    def has_focus(self, element):
        return self.driver.switch_to.active_element == element

    def tab_to(self, name):
        target = self.control(name)
        for _ in range(40):
            if self.has_focus(target):
                return
            webdriver.ActionChains(self.driver, duration=0).send_keys(Keys.TAB).perform()
        raise AssertionError(f"Tab does not reach {name!r}")

    def drag(self, first_word, last_word):
        self.find(".passage.selectable")
        start, end = (self.script(LOCATE_WORD, word) for word in (first_word, last_word))
        for event, point in (("Pressed", start), ("Moved", end), ("Released", end)):
            self.devtools(
                "Input.dispatchMouseEvent",
                type=f"mouse{event}",
                button="left",
                buttons=int(event != "Released"),
                clickCount=1,
                **point,
            )

    def tap(self, word):
        self.find(".passage.selectable")
        point = self.script(LOCATE_WORD, word)
        self.devtools("Input.dispatchTouchEvent", type="touchStart", touchPoints=[point])
        self.devtools("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def marked(self, kind):
        return "".join(self.texts(f"mark.{kind}"))
