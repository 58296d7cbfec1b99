// An enlarged card is laid out for this room, or as wide as it was, and magnified to the window.
const SLIDE = [960, 540], WIDEST = 1150

// Gives the card around a view the button that enlarges it, and returns the card's element.
function enlargeable(view, magnifies = true) {
  let owner = view
  while (owner && !owner.model.css_classes?.includes("card")) owner = owner.parent
  if (owner && !owner.shadow_el.querySelector(".enlarge")) owner.shadow_el.prepend(enlarger(owner.el, magnifies))
  return owner?.el
}

// A popover lies above everything, also in a notebook, whose cells would clip a fixed element.
function enlarger(card, magnifies) {
  const button = make("button.enlarge")
  let opened = null, width

  function fit() {
    const most = Math.min(innerWidth / width, innerHeight / SLIDE[1])
    card.style.setProperty("--magnified", magnifies ? Math.max(1, most) : 1)
  }

  function open() {
    opened = new AbortController()
    width = Math.max(SLIDE[0], Math.min(card.offsetWidth, WIDEST))
    const options = {signal: opened.signal, capture: true}
    const whenHidden = new ResizeObserver(() => card.offsetWidth || close())
    whenHidden.observe(card)
    opened.signal.onabort = () => whenHidden.disconnect()
    addEventListener("resize", fit, options)
    addEventListener("focusin", (event) => event.composedPath().includes(card) || button.focus(), options)
    // Focus that moves within the page's shadow roots is not told to the window.
    card.addEventListener("focusout", ({relatedTarget}) => relatedTarget && !card.contains(relatedTarget) && button.focus(), options)
    addEventListener("keydown", (event) => {
      if (event.key !== "Escape" || event.composedPath()[0].matches("input[type=text]")) return
      event.stopPropagation()
      close()
    }, options)
    fit()
    card.popover = "manual"
    card.showPopover()
    changed()
  }

  function close() {
    opened.abort()
    opened = card.popover = null
    changed()
  }

  function changed() {
    name()
    button.focus()
    card.dispatchEvent(new Event("workbench-enlarged"))
  }

  const name = () => { button.title = button.ariaLabel = opened ? "Back to the page (Esc)" : "Enlarge" }
  button.onclick = () => opened ? close() : open()
  button.onkeydown = keepFromNotebook
  name()
  return button
}
