const PEN_ERASER = 32 // among an event's `buttons`

// Turns the mouse, the pen and fingers into strokes, clicks, pans and zooms.
// `hand` has `begin(place, erases)`, which gives a stroke or nothing, `moved()` and `end(stroke)`.
function followPointers(stage, hand) {
  const surface = stage.element, cursor = make("div.cursor", {hidden: true})
  const panning = new Map() // each pointer's last event
  let drawing = null, hasSeenPen = false
  surface.append(cursor)

  const finish = (keep) => {
    const {stroke} = drawing
    drawing = null
    hand.end(keep ? stroke : null)
  }
  const extend = (event) => {
    const {points} = drawing.stroke, place = stage.placeOf(event), last = points.at(-1)
    if (Math.hypot(place[0] - last[0], place[1] - last[1]) * stage.scale >= 0.5) points.push(place)
    drawing.last = event
  }
  const spread = () => {
    const [a, b] = panning.values()
    return b ? Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) : 0
  }

  surface.addEventListener("pointerdown", (event) => {
    const isTouch = event.pointerType === "touch", erases = Boolean(event.buttons & PEN_ERASER)
    hasSeenPen ||= event.pointerType === "pen"
    if (drawing && isTouch && drawing.last.pointerType === "touch") { // a pinch begins
      panning.set(drawing.id, drawing.last)
      finish(false)
    }
    if (drawing || !stage.photo) return // a palm beside the pen
    surface.setPointerCapture(event.pointerId)
    const pans = hand.pans || panning.size > 0 || (isTouch && hasSeenPen) || (event.button > 0 && !erases)
    if (pans) panning.set(event.pointerId, event)
    else {
      const stroke = hand.begin(stage.placeOf(event), erases)
      if (stroke) drawing = {id: event.pointerId, stroke, last: event}
    }
    surface.classList.toggle("panning", pans)
  })
  surface.addEventListener("pointermove", (event) => {
    const {left, top} = surface.getBoundingClientRect(), last = panning.get(event.pointerId)
    cursor.hidden = event.pointerType === "touch"
    cursor.style.translate = `${event.clientX - left}px ${event.clientY - top}px`
    if (drawing?.id === event.pointerId) {
      const between = event.getCoalescedEvents?.() ?? [] // only on secure pages
      for (const each of [...between, event]) extend(each)
      hand.moved()
    } else if (last) {
      const before = spread()
      panning.set(event.pointerId, event)
      stage.pan((event.clientX - last.clientX) / panning.size, (event.clientY - last.clientY) / panning.size)
      if (before) stage.zoom(spread() / before, event)
    }
  })
  // A stroke that the system interrupts is kept as far as it got.
  for (const name of ["pointerup", "pointercancel", "lostpointercapture"]) {
    surface.addEventListener(name, (event) => {
      panning.delete(event.pointerId)
      surface.classList.toggle("panning", panning.size > 0)
      if (drawing?.id !== event.pointerId) return
      if (name === "pointerup") extend(event)
      finish(true)
    })
  }
  surface.addEventListener("pointerleave", () => { cursor.hidden = true })
  surface.addEventListener("wheel", (event) => {
    event.preventDefault()
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1) // a touchpad's pinch
    stage.zoom(2 ** (-clamp(pixels, -200, 200) / 400), event)
  }, {passive: false})
  // JupyterLab would take the focus, drag the cell or open its menu.
  for (const name of ["mousedown", "contextmenu"]) {
    surface.addEventListener(name, (event) => {
      event.preventDefault()
      event.stopPropagation()
    })
  }
}
