"""A real Chromium, for the HTML report."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

from helpers import need

_FLAGS = (
    *("headless", "disable-gpu", "disable-background-networking"),
    *("no-first-run", "disable-component-update"),
)


class Browser:
    def __init__(self, driver, downloads):
        self.driver, self._downloads = driver, downloads

    def open(self, path, address=""):
        self.driver.get("about:blank")
        self.driver.get(path.as_uri() + address)
        self.settle()

    def go(self, address):
        self.driver.execute_script("location.hash = arguments[0]", address)
        self.settle()

    def settle(self):
        """Until the view of the address is shown."""
        self.wait(lambda: self.ask("document.body.dataset.address === location.hash"))

    def wait(self, condition):
        return WebDriverWait(self.driver, 60, 0.02).until(lambda _: condition())

    def ask(self, script):
        return self.driver.execute_script(f"return {script}")

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def text(self, selector=".shown"):
        return self.find(selector).get_property("innerText")

    def table(self, selector):
        rows = self.driver.find_elements("css selector", f"{selector} tbody tr")
        cells = "return arguments[0].map(row => [...row.cells].map(cell => cell.innerText))"
        return self.driver.execute_script(cells, rows)

    def press(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def saved(self, selector):
        """The text of the file that this button saves."""
        self.find(selector).click()
        file = self.wait(lambda: next(self._downloads.glob("*.csv"), None))
        text = self.wait(file.read_text)
        file.unlink()
        return text

    def resize(self, width):
        size = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)

    def overflows(self):
        return self.ask("(page => page.scrollWidth > page.clientWidth)(document.documentElement)")


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    need("chromium", "chromedriver")
    downloads = tmp_path_factory.mktemp("downloads")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in (*_FLAGS, *["no-sandbox"] * (os.geteuid() == 0)):
        options.add_argument(f"--{flag}")
    options.add_argument(f"--user-data-dir={tmp_path_factory.mktemp('profile')}")
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield Browser(driver, downloads)


@pytest.fixture
def browser(chromium):
    """A test fails if its page's script did."""
    chromium.resize(1300)
    yield chromium
    assert chromium.driver.get_log("browser") == []
