"""Chromium and Firefox behind one small interface. `run` takes a JavaScript expression."""

import checkers
from selenium import webdriver
from selenium.webdriver.common.keys import Keys

# Observers of a new size have run by the second frame.
_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


class Chromium:
    def __init__(self, playwright):
        self._browser = playwright.chromium.launch(executable_path=checkers.chromium())
        self._page = self._browser.new_page()
        self.run, self.go, self.back = self._page.evaluate, self._page.goto, self._page.go_back
        self.close = self._browser.close

    def resize(self, width):
        self._page.set_viewport_size({"width": width, "height": 800})

    def settle(self):
        self.run(_FRAMES)

    def press_end(self, id):
        self._page.press(f"#{id}", "End")


class Firefox:
    def __init__(self, _):
        options = webdriver.FirefoxOptions()
        options.binary_location, driver = checkers.firefox()
        options.add_argument("-headless")
        options.enable_bidi = True
        self._driver = webdriver.Firefox(options, webdriver.FirefoxService(driver))
        self.go, self.back, self.close = self._driver.get, self._driver.back, self._driver.quit

    def run(self, expression):
        return self._driver.execute_script(f"return ({expression})")

    def resize(self, width):
        window, size = self._driver.current_window_handle, {"width": width, "height": 800}
        self._driver.browsing_context.set_viewport(context=window, viewport=size)

    def settle(self):
        self.run(_FRAMES)

    def press_end(self, id):
        self._driver.find_element("id", id).send_keys(Keys.END)
