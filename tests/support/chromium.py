"""The system's Chromium, kept off the network."""

import contextlib
import os
import shutil
import socket

import pytest
from selenium import webdriver

QUIET = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
# These spare the processor: no history or cache on disk, fewer processes, and no pages for the browser's own controls.
FRUGAL = (
    "--incognito --disable-extensions --in-process-gpu --enable-features=NetworkServiceInProcess2 --disable-features="
    "RenderDocument,SpareRendererForSitePerProcess,BackForwardCache,"
    "InitialWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIReloadButton"
)


@contextlib.contextmanager
def chromium(*, reaches_loopback=False):
    """Resolving anything, even 127.0.0.1, makes it look for a route out. So it may only where there is none."""
    assert not reaches_loopback or [name for _, name in socket.if_nameindex()] == ["lo"]
    binary = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    driver = shutil.which("chromedriver")
    if not (binary and driver):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium and chromedriver are not both on the PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = binary
    no_names = [
        "--remote-debugging-pipe",
        "--host-resolver-rules=MAP * ^NOTFOUND" + ", EXCLUDE 127.0.0.1" * reaches_loopback,
    ]
    for flag in [*QUIET.split(), *FRUGAL.split(), *no_names, *["--no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    # Given a driver's path, Selenium runs no manager. These make sure of it.
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SE_OFFLINE", "true")
        patch.setenv("SE_AVOID_STATS", "true")
        with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
            yield browser
