"""The analysis board in a browser, as its tests handle it."""

from functools import partial

from nodes import wait_until
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

LAPTOP = 1280, 800
PHONE = 390, 720
SMALL_PHONE = 360, 640
# This returns the middle of an element, once it is enabled and no other would get a click there.
AIM = """
const element = document.querySelector(arguments[0]);
element?.scrollIntoView({block: "nearest", inline: "nearest"});
const box = element?.getClientRects()[0];
const middle = box && {x: box.left + box.width / 2, y: box.top + box.height / 2};
return middle && element.contains(document.elementFromPoint(middle.x, middle.y)) ? middle : null;
"""


class Page:
    def __init__(self, browser, address):
        self.browser, self.address = browser, address

    def open(self, fields="", screen=LAPTOP):
        size = {"width": screen[0], "height": screen[1], "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        self.browser.get(f"{self.address}board.css")
        self.browser.get(f"{self.address}#{fields}" if fields else self.address)
        self.wait(lambda: self.each(".square"))
        return self

    def reload(self):
        """As a bookmark would, with nothing but the address."""
        screen = self.browser.execute_script("return [innerWidth, innerHeight]")
        return self.open(self.browser.current_url.partition("#")[2], screen)

    def wait(self, condition):
        return wait_until(condition, "the page", 60)

    def each(self, selector, expression="e.textContent"):
        return self.browser.execute_script(
            f"return [...document.querySelectorAll(arguments[0])].map(e => {expression})", selector
        )

    def text(self, selector):
        return " ".join(self.each(selector, "e.innerText"))

    def says(self, selector, words):
        self.wait(lambda: words in self.text(selector))

    def one(self, selector):
        self.wait(lambda: self.each(selector))
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def click(self, *names):
        """Click with the mouse. Selenium's own click checks the same, with scripts that cost twice as much."""
        for name in names:
            selector = f'[data-focus="{name}"]:not([aria-disabled="true"])'
            middle = self.wait(partial(self.browser.execute_script, AIM, selector))
            for step in ("mouseMoved", "mousePressed", "mouseReleased"):
                button = {} if step == "mouseMoved" else {"button": "left", "clickCount": 1}
                self.browser.execute_cdp_cmd("Input.dispatchMouseEvent", {"type": step, **middle, **button})

    def tab(self, name):
        self.click(name)
        self.one(f'nav [data-focus="{name}"][aria-pressed="true"]')

    def choose(self, name, value):
        Select(self.one(f'select[name="{name}"]')).select_by_value(value)

    def type(self, selector, text):
        self.one(selector).send_keys(Keys.CONTROL, "a", Keys.NULL, Keys.DELETE, text)

    def paste(self, text):
        self.type("#pasted", text)
        self.click("Review it")

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def has_tiles(self, count):
        self.wait(lambda: len(self.each(".frame .piece")) == count)

    def reaches(self, moves):
        """Waits until the steps follow this line."""
        self.wait(lambda: self.each("#copy-moves", "e.value") == [moves])

    def squares(self):
        return dict(self.each("[data-move]", "[e.dataset.move, e.innerText.split(/\\s+/).join(' ')]"))

    def boxes(self, selector):
        return self.each(selector, "['left', 'top', 'right', 'bottom'].map(side => e.getBoundingClientRect()[side])")
