"""Makes the README's animation, by working the app in Chromium on the built-in scenes."""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from docs.site.public_names import CHECKOUT
from tests.browser.driver import App, chromium, serving

WINDOW, SHOWN = (1440, 860), (1080, 645)
FRAME_MS = 2200
_CAPTION = """(words) => {
  window.caption ??= document.body.appendChild(document.createElement("div"))
  Object.assign(caption, {popover: "manual", textContent: words})
  caption.style = `inset: auto auto 14px 14px; padding: 9px 16px; border: 0; border-radius: 9px;
    font: 600 22px sans-serif; color: white; background: #1c2430; pointer-events: none`
  caption.togglePopover(false) // so that it comes above an enlarged card
  caption.togglePopover(true)
}"""


def tour(app):
    """Does each step, and then yields its caption."""
    app.settled()
    yield "Appearance alone"
    app.toggle("ri")
    app.view("scores", stale=False, kernels="sift,ssim,color,phog,surround,gist,position")
    yield "Switch a cue on, and every view follows"
    app.click("prediction", 36, 146)
    app.view("why-items")
    yield "Click a region: why this label?"
    app.press("Back to the weights")
    app.toggle("oi")
    app.view("scores", stale=False, kernels="sift,ssim,color,phog,surround,gist,position,oi")
    app.page.get_by_label("What the right picture shows").select_option(label="Cues")
    app.view("prediction", shows="cues")
    app.enlarge("prediction")
    yield "Enlarge any card: which cue decided?"
    app.page.keyboard.press("Escape")
    app.turn_to("Kernels")
    app.page.wait_for_timeout(4000)
    yield "See what learning did to the kernels"


if __name__ == "__main__":
    frames = []
    with TemporaryDirectory() as scratch, serving(Path(scratch, "log")) as server, chromium() as on:
        app = App(on, f"{server.address}?kernels=app", *WINDOW)
        for caption in tour(app):
            app.page.mouse.move(0, 0)
            app.page.evaluate(_CAPTION, caption)
            app.page.wait_for_timeout(2000)
            shot = Image.open(BytesIO(app.page.screenshot())).convert("RGB")
            frames.append(shot.resize(SHOWN, Image.Resampling.LANCZOS))
    first, *rest = frames
    options = {"save_all": True, "append_images": rest, "duration": FRAME_MS, "loop": 0}
    first.save(CHECKOUT / "docs" / "app.webp", quality=85, **options)
