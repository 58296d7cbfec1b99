const MOST_ZOOM = 12

// The part of a figure that is on show: its start and size across and down, as shares of the whole.
class Viewport {
  start = [0, 0]
  size = [1, 1]
  level = 1
  room = [1, 1] // that a whole photograph has, in its own widths and heights
  listeners = new Set()

  get isPartial() {
    return this.size.some((each) => each < 1)
  }

  set(start, size) {
    const before = String(this)
    this.size = size
    this.start = start.map((each, axis) => Math.min(Math.max(each, 0), 1 - size[axis]))
    if (String(this) !== before) for (const listener of this.listeners) listener()
    return String(this) !== before
  }

  // By shares of what is on show.
  pan(by) {
    return this.set(this.start.map((each, axis) => each + by[axis] * this.size[axis]), this.size)
  }

  // The place `about`, in shares of what is on show, stays where it is.
  zoom(factor, about = [0.5, 0.5]) {
    this.level = Math.min(MOST_ZOOM, Math.max(1, this.level * factor))
    const size = this.room.map((each) => Math.min(1, each / this.level))
    this.set(this.start.map((each, axis) => each + about[axis] * (this.size[axis] - size[axis])), size)
  }

  reset() {
    this.zoom(0)
  }

  // A photograph grows into the margins that its shape leaves, before any of it is cut off.
  fit(width, height, {xaxis, yaxis}) {
    const scales = [width / xaxis.range[1], height / yaxis.range[0]]
    this.room = scales.map((each) => each / Math.min(...scales))
    if (this.room.some((each, axis) => Math.abs(Math.min(1, each / this.level) - this.size[axis]) > 0.01)) this.zoom(1)
  }

  // Of an axis that runs from `first`, at the left or the top, to `last`.
  range(axis, first, last) {
    const ends = [0, this.size[axis]].map((each) => first + (this.start[axis] + each) * (last - first))
    return axis ? ends.reverse() : ends
  }

  toString() {
    return `${this.start} ${this.size}`
  }
}

const SHARED = new WeakMap()

// The photographs of one row move together.
function viewportOf(row) {
  if (!SHARED.has(row)) SHARED.set(row, new Viewport())
  return SHARED.get(row)
}

// Dragging pans whatever is partly on show. Plotly can't redraw during a drag of its own, so it
// doesn't hear of this one, and a press that doesn't move is handed to `click`.
function panByDragging(surface, viewport, area, click) {
  let from = null, hasMoved = false
  const isOurs = (event) => viewport.isPartial && event.button === 0
  surface.addEventListener("mousedown", (event) => isOurs(event) && event.stopPropagation(), true)
  surface.addEventListener("pointerdown", (event) => {
    from = isOurs(event) ? [event.clientX, event.clientY] : null
    hasMoved = false
  })
  surface.addEventListener("pointermove", (event) => {
    if (!from || !event.buttons) return
    const by = [from[0] - event.clientX, from[1] - event.clientY], {width, height} = area()
    if (!hasMoved && Math.hypot(...by) < 4) return
    surface.setPointerCapture(event.pointerId)
    from = [event.clientX, event.clientY]
    hasMoved = true
    viewport.pan([by[0] / width, by[1] / height])
  })
  surface.addEventListener("pointerup", () => {
    if (from && !hasMoved) click()
    from = null
  })
}
